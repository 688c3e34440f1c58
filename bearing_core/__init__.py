"""Diagnose bearings by fuzzy clustering."""
