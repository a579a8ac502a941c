"""The pygame window and its screens."""
