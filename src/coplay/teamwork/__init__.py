"""What talk means: messages and their routing, standing rules, requests, claims and reported orders."""
