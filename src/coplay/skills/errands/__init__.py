"""What teammates ask of a chef besides the work of the orders: passing, making way, rescuing."""
