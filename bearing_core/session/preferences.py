"""Small choices that pages save with a project or a user."""

from collections.abc import Iterator, Mapping, MutableMapping
from typing import Any

import msgspec

from bearing_core.session.revisions import Revisions


class Preferences(MutableMapping[str, Any]):
    """JSON values by name, saved when they are set. Reading gives a copy, so set it again."""

    def __init__(self, revisions: Revisions, values: Mapping[str, Any] | None = None) -> None:
        self._revisions = revisions
        self._texts = {name: msgspec.json.encode(value) for name, value in (values or {}).items()}

    def __getitem__(self, name: str) -> Any:
        return msgspec.json.decode(self._texts[name])

    def __setitem__(self, name: str, value: Any) -> None:
        self._become({**self._texts, name: msgspec.json.encode(value)})

    def __delitem__(self, name: str) -> None:
        self._become({other: text for other, text in self._texts.items() if other != name})

    def __iter__(self) -> Iterator[str]:
        return iter(self._texts)

    def __len__(self) -> int:
        return len(self._texts)

    def plain(self) -> dict[str, Any]:
        """All of them as of one moment, whatever other threads do."""
        return {name: msgspec.json.decode(text) for name, text in self._texts.items()}

    def _become(self, texts: dict[str, bytes]) -> None:
        if texts != self._texts and self._revisions.may_change():
            self._texts = texts
            self._revisions.advance()
