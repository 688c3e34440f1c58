"""Settings as the query of a link. Only what differs from the defaults is written."""

from collections.abc import Callable, Mapping
from typing import Any
from urllib.parse import urlencode

from bearing_core.analysis.settings import Settings, format_value, parse_value
from bearing_core.clustering import PARAMETERS
from bearing_core.errors import SettingError

_READERS: dict[str, Callable[[list[str]], Any]] = {
    **dict.fromkeys(
        ("algorithm", "purpose", "selection", "scaling", "healthy"), lambda texts: texts[-1]
    ),
    **dict.fromkeys(("seed", "n_features", "window_length"), lambda texts: int(texts[-1])),
    **dict.fromkeys(("balance", "use_labels"), lambda texts: texts[-1].lower() != "false"),
    **dict.fromkeys(("features", "pair", "only", "channels"), tuple),
    "rate": lambda texts: float(texts[-1]),
}


def to_query(settings: Settings) -> str:
    defaults = Settings()
    changed = {
        name: value
        for name in _READERS
        if (value := getattr(settings, name)) != getattr(defaults, name)
    }
    own = {name: format_value(value) for name, value in settings.given.items() if value is not None}
    return urlencode(changed | own, doseq=True, safe=":,")


def from_query(texts: Mapping[str, list[str]]) -> Settings | None:
    """The settings in a parsed query, or None if it names none."""
    try:
        general = {name: read(texts[name]) for name, read in _READERS.items() if name in texts}
    except ValueError as error:
        raise SettingError(f"The link holds a setting that is not a number: {error}.") from None
    own = {name: parse_value(name, texts[name][-1]) for name in PARAMETERS if name in texts}
    return Settings(**general).tuned(own) if general or own else None
