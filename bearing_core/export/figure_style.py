"""The choices of a saved figure, which pages, commands and Python share."""

from dataclasses import dataclass

from bearing_core.errors import SettingError

FORMATS = ("pdf", "svg", "png")
WIDTHS_MM = {"column": 88, "page": 180}
PIXELS_AN_INCH = 96
_LEAST_PIXELS, _MOST_PIXELS = 100, 5000


@dataclass(frozen=True, kw_only=True)
class FigureStyle:
    """The format, size and look of a saved figure.

    `width` is one of `WIDTHS_MM` or, like `height`, a number of CSS pixels. `names` writes the
    clusters' names on their points, and `caption` prints the caption underneath.
    """

    format: str = "pdf"
    width: str | float = "page"
    height: float | None = None
    greyscale: bool = False
    names: bool = True
    caption: bool = True

    def __post_init__(self) -> None:
        if self.format not in FORMATS:
            raise SettingError(f"The format must be pdf, svg or png, not {self.format}.")
        pixels = f"from {_LEAST_PIXELS} to {_MOST_PIXELS} pixels"
        if self.width not in WIDTHS_MM and not _is_size(self.width):
            raise SettingError(f"The width must be column, page, or {pixels}, not {self.width}.")
        if self.height is not None and not _is_size(self.height):
            raise SettingError(f"The height must be {pixels}, not {self.height}.")

    @property
    def inches(self) -> float:
        if isinstance(self.width, str):
            return WIDTHS_MM[self.width] / 25.4
        return self.width / PIXELS_AN_INCH

    @property
    def dpi(self) -> int:
        """The resolution of a PNG. Journals ask 600 of a drawing with lines and type."""
        return 600 if isinstance(self.width, str) else 3 * PIXELS_AN_INCH


def _is_size(value: str | float) -> bool:
    return not isinstance(value, str) and _LEAST_PIXELS <= value <= _MOST_PIXELS
