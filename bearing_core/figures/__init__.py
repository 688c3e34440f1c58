"""Results in, Plotly figures out: for pages, reports and notebooks."""
