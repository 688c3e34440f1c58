"""Tune: what do c, m, ρ, ζ, the focal point, ε and ν do to my clusters?"""

from pages.parts import cluster_details, frame, workspace
from pages.parts.live.view import live_view

board, shown = workspace.current().board, frame.settled()
events = live_view(workspace.MAIN_BOARD, board)
if events.window is not None:
    cluster_details.show_window(board, shown, events.window)
cluster_details.show(board, shown)
