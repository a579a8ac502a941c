"""The corpus from which the reader learns, and the script that trains it."""
