"""Scaling, weighting and choosing features."""
