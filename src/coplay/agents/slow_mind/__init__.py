"""When an agent thinks, how long a thought takes, and what becomes of its plan."""
