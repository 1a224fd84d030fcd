"""What is kept out of everything that we store: secrets, private text and forgotten words."""
