"""A tuned analysis, applied to new recordings."""
