"""What the live views ask of the server, and the files that a tab downloads."""
