"""Suggested parameters and numbers of clusters."""
