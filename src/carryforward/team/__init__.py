"""What a team adds, on its server and on a connected laptop."""
