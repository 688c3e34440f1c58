"""The file's structs say which fields are copied, in both directions."""

from collections.abc import Callable
from typing import Any, TypeVar

from msgspec.structs import asdict

from bearing_core.analysis.lens_file.version_2 import Part

T = TypeVar("T")
P = TypeVar("P", bound=Part)


def saved_as(part: type[P], source: object, /, **converted: Any) -> P:
    """The struct, filled from the attributes of the same names, apart from those given."""
    plain = (name for name in part.__struct_fields__ if name not in converted)
    return part(**{name: getattr(source, name) for name in plain}, **converted)


def restored_as(kind: Callable[..., T], part: Part, /, **converted: Any) -> T:
    return kind(**asdict(part) | converted)
