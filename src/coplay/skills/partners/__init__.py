"""What the other chefs are doing, and how far they can be counted on."""
