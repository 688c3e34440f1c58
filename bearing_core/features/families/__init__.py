"""The families of features, each with its descriptions and its computation."""
