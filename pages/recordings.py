"""Recordings: what did I load, and was it read correctly?"""
