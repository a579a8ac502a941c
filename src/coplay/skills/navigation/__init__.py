"""How a chef gets to a station: distances, paths round other chefs, and ways out of deadlock."""
