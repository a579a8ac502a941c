"""A stand-in for a person: the fast mind, with a person's limits and talk."""
