"""Language models as planners: prompts, calls, answers and their cache."""
