"""What Overcooked-AI's agents and trained policies need in order to play here."""
