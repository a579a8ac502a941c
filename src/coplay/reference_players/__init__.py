"""The seats that a score is set against: the players who do not think, and the oracle."""
