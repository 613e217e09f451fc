"""Named tuples and frozen dataclasses. Their definitions are read with the file, and each becomes a function that makes one."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    # These are native.
    _contents: Any = ...
    _maker: Any = ...
    _field_names: Any = ...


def dataclasses_dataclass(*given: Any, **named: Any) -> None:
    raise TypeError("write `@dataclass(frozen=True)` above a class at the top level of the file")


def collections_namedtuple(*given: Any, **named: Any) -> None:
    raise TypeError('write it at the top level of the file, with the names spelled out, as in `Point = namedtuple("Point", "x y")`')


def _asdict(record: Any) -> Any:
    return dict(zip(_field_names(record), _contents(record)))


def _replace(record: Any, /, **changes: Any) -> Any:
    return _maker(record)(**{**_asdict(record), **changes})


dataclasses_replace = _replace
