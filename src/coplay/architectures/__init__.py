"""The shipped agents. Each uses only the public names of `coplay`, so that it can be copied and changed."""
