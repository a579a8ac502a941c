"""Games that were played in Overcooked-AI, turned into recordings."""
