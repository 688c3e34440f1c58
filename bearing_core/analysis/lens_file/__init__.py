"""The `.lens` format: its versions, and the way between them and a fitted analysis."""
