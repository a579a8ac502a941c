"""Personas fitted to recordings of people."""
