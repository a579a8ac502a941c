"""Games served to browsers: one client and one game server, for studies, `play --web` and `replay --web`."""
