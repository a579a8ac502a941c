"""A second way to cook, written apart from the fast mind: it shares none of its scheduling or walking."""
