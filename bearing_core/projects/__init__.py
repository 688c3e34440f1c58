"""Projects' sets of recordings, and their place on disk: database, uploads and project files."""
