"""Seats and chefs have an index from 0 inside coplay. People read and write a number from 1."""


def seat_number(index: int) -> int:
    """The number by which files, flags and screens name the seat or chef with this index."""
    return index + 1


def seat_index(number: int) -> int:
    """The index of the seat or chef that a person gave by this number."""
    return number - 1
