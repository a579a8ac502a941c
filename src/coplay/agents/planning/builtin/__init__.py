"""The built-in planner: deliberation in plain code, with no language model."""
