"""One rate and window length for a set of recordings, and cutting them by it."""
