"""`coplay.Agent`: agents of any architecture, written as coroutines that run in game time."""
