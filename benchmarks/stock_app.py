"""The peer of the live view: a stock slider, scikit-fuzzy and `go.Contour`, on the same points."""

import sys

import numpy as np
import plotly.graph_objects as go
import skfuzzy
import streamlit as st

with np.load(sys.argv[1]) as saved:
    X, points, grid, shape = (saved[name] for name in ("X", "points", "grid", "shape"))
    n_clusters = int(saved["n_clusters"])

m = st.slider("m", 1.05, 4.0, 2.0)
centres, membership, *_ = skfuzzy.cmeans(X.T, n_clusters, m, 0.005, 300, seed=0)
field = skfuzzy.cmeans_predict(grid.T, centres, m, 0.005, 300, seed=0)[0].max(axis=0)
(x0, y0), (x1, y1) = points.min(axis=0), points.max(axis=0)
xs, ys = np.linspace(x0, x1, shape[1]), np.linspace(y0, y1, shape[0])
figure = go.Figure(go.Contour(x=xs, y=ys, z=field.reshape(shape), ncontours=10))
colours = membership.argmax(axis=0)
figure.add_scatter(x=points[:, 0], y=points[:, 1], mode="markers", marker_color=colours)
st.plotly_chart(figure.update_layout(title=f"m = {m}"))
