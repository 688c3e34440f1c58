"""The Learn page: lessons and the sandbox."""
