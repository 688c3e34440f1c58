"""What the clusters are, and what sets them apart."""
