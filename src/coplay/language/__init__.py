"""From English to typed messages."""
