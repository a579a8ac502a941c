"""The question and the plan, their text for a model, and the built-in planner."""
