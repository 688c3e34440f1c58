"""Opening projects that release 0.1 saved, with the clusters, labels and machines that they had."""
