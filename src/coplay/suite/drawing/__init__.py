"""Draws the scenarios of a suite from a seed: menus, maps, partners and their words."""
