"""Naming a bearing's fault from the impacts in a signal."""
