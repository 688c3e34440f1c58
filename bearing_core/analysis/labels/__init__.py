"""Labels of single windows, and the fits that they steer."""
