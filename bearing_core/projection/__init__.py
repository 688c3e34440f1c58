"""The plane in which windows, centres and membership contours are drawn."""

from bearing_core.projection.contours import contour_lines
from bearing_core.projection.plane import Plane, plane_of, plane_points
from bearing_core.projection.sammon_map import SammonMap, sammon

__all__ = ["Plane", "SammonMap", "contour_lines", "plane_of", "plane_points", "sammon"]
