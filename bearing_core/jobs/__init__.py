"""Long work: its results (`cache`), when it runs (`scheduler`), and where (`workers`)."""
