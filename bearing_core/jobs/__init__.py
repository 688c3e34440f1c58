"""The caches, and the one way to run long work."""
