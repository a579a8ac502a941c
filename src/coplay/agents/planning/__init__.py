"""What a planner is asked, what it answers, and the planners that ship."""
