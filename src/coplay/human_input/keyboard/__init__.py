"""A person at a keyboard: key maps, held keys and hotkeys."""
