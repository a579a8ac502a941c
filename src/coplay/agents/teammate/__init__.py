"""An agent's side of the talk: what it takes on, keeps to, says and remembers. `Teammate` is the way in."""
