"""Overcooked-AI's layouts and states, put in the terms of a kitchen file."""
