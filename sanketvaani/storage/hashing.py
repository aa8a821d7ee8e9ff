"""The stored form of values: the text that is hashed, and the JSON kept in rows and files.

Neither depends on a Python name. A class declares its stored name and keys with `stored_as`, so it and its
fields can be renamed freely. Changing a declaration changes stored data, and needs a migration.
"""

from collections.abc import Callable, Mapping
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from types import NoneType
from typing import Any, NamedTuple, get_origin, get_type_hints


class _Declaration(NamedTuple):
    type_name: str
    field_names: dict[str, str]  # by stored key


_DECLARATIONS: dict[type, _Declaration] = {}
_TYPES_STORED_AS_REPR = frozenset({str, bytes, int, float, bool, range, NoneType})


def stored_as[T: type](type_name: str, *keys: str) -> Callable[[T], T]:
    """Declare the stored name of an enum or a dataclass, and the stored key of each field, in order."""

    def declare_class(cls: T) -> T:
        names = [field.name for field in fields(cls)] if is_dataclass(cls) else []
        if len(names) != len(keys):
            raise TypeError(f"{type_name} declares {len(keys)} stored keys, but has {len(names)} fields.")
        _DECLARATIONS[cls] = _Declaration(type_name, dict(zip(keys, names, strict=True)))
        return cls

    return declare_class


def serialize_for_hash(value: Any) -> str:
    """Return the text that stands for `value` in a hash. Raise TypeError if it has no stored form."""
    value_type = type(value)
    if value_type in _TYPES_STORED_AS_REPR:
        return repr(value)
    if value_type is tuple:
        return f"({', '.join(map(serialize_for_hash, value))}{',' * (len(value) == 1)})"
    if value_type is list:
        return f"[{', '.join(map(serialize_for_hash, value))}]"
    if value_type is dict:
        pairs = (f"{serialize_for_hash(key)}: {serialize_for_hash(item)}" for key, item in value.items())
        return f"{{{', '.join(pairs)}}}"
    type_name, field_names = _get_declaration(value_type)
    if isinstance(value, Enum):
        return f"<{type_name}.{value.value.upper()}: {value.value!r}>"
    arguments = [f"{key}={serialize_for_hash(getattr(value, name))}" for key, name in field_names.items()]
    return f"{type_name}({', '.join(arguments)})"


def to_stored_json(value: Any) -> dict[str, Any]:
    """Return a declared dataclass's fields by stored key. Fields that are dataclasses are converted too."""
    items = {key: getattr(value, name) for key, name in _get_declaration(type(value)).field_names.items()}
    return {key: to_stored_json(item) if is_dataclass(item) else item for key, item in items.items()}


def from_stored_json[T](cls: type[T], data: Mapping[str, Any]) -> T:
    """Build a declared dataclass from `data`. Raise TypeError on an unknown or missing key."""
    type_name, field_names = _get_declaration(cls)
    if unknown := set(data) - field_names.keys():
        raise TypeError(f"A stored {type_name} has unknown keys: {sorted(unknown)}.")
    types = _get_field_types(cls)
    values = {name: _parse_field(types[name], data[key]) for key, name in field_names.items() if key in data}
    return cls(**values)


def _parse_field(annotation: Any, value: Any) -> Any:
    if get_origin(annotation) is tuple:
        return tuple(value)
    if annotation in _DECLARATIONS:
        return annotation(value) if issubclass(annotation, Enum) else from_stored_json(annotation, value)
    return value


_get_field_types: Callable[[Any], dict[str, Any]] = cache(get_type_hints)


def _get_declaration(cls: type) -> _Declaration:
    if cls not in _DECLARATIONS:
        raise TypeError(f"{cls.__qualname__} has no stored form. Convert it, or declare it with `stored_as`.")
    return _DECLARATIONS[cls]
