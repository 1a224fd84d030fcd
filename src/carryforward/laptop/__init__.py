"""A machine's side of a team's server. Hooks never wait for anything here: they read what the last exchange left."""
