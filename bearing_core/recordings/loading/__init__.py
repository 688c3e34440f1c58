"""From files to recordings: each file alone, and then the set."""
