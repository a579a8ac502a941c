"""How an agent behaves toward its team: what it takes on, keeps to, says and remembers."""
