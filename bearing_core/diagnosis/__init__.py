"""What is wrong, whether it has been seen before, and since when."""
