"""What each chef should do: from orders to goals, to needs, to jobs."""
