"""Whether a recording is like any that an analysis was trained on."""
