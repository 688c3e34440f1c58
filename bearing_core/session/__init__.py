"""A user's state: the open projects, their settings, Undo, and what each tab shows."""
