"""How a setting is declared, and how loose values from any source become typed settings.

A settings class is a msgspec Struct. Its fields are at once the long flags, the keys of a YAML
config and the keyword arguments of the API.
"""

import inspect
import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from datetime import timedelta
from functools import cache
from numbers import Number
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, Union, get_args, get_origin

import msgspec

from gminer.errors import InputError, suggest
from gminer.files import expanded

Naming = Literal["never", "always", "if it exists"]  # when a value names a file or a folder

TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Base of all settings. Check rules that span fields in `__post_init__`, with InputError."""


S = TypeVar("S", bound=Settings)


class Function(str):
    """A Python function as a setting's value. Wherever settings are shown or saved, it is text.

    Nothing can tell whether two functions agree, so no two get the same text, and a saved run is
    never taken for that of another function.
    """

    call: Callable[..., Any]

    @classmethod
    def of(cls, call: Callable[..., Any]) -> "Function":
        name = getattr(call, "__name__", type(call).__name__)
        function = cls(f"function:{name}#{os.urandom(4).hex()}")
        function.call = call
        return function


def about(
    text: str, metavar: str = "", *, off: str = "", path: Naming = "never", **bounds: Any
) -> msgspec.Meta:
    """Describe a field. `off` names the opposite flag of a switch; `path` says when it is one."""
    extra = {"metavar": metavar, "off": off, "path": path, "bounds": bounds}
    return msgspec.Meta(description=text, extra=extra)


Json = Annotated[bool, about("Print one JSON object a line.")]


class Setting(NamedTuple):
    """One field of a settings class."""

    name: str
    annotation: Any
    default: Any
    text: str
    metavar: str
    off: str
    path: Naming
    bounds: dict[str, Any]

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    def located(self, value: Any, folder: Path) -> Any:
        """Return the value or, if it is a path, that path as seen from `folder`."""
        if self.path == "never" or not isinstance(value, str) or value == "-":
            return value
        path = str(folder / expanded(value))
        return path if self.path == "always" or os.path.isfile(path) else value  # noqa: PTH113

    @property
    def kinds(self) -> tuple[Any, ...]:
        """The types that the field may have, None aside."""
        kind = get_args(self.annotation)[0]
        members = get_args(kind) if get_origin(kind) in (Union, UnionType) else (kind,)
        return tuple(member for member in members if member is not NoneType)

    @property
    def choices(self) -> list[str]:
        literals = [kind for kind in self.kinds if get_origin(kind) is Literal]
        return [choice for literal in literals for choice in get_args(literal)]


@cache
def settings_of(model: type[Settings]) -> dict[str, Setting]:
    found = {}
    for field in msgspec.structs.fields(model):
        meta = get_args(field.type)[1]
        found[field.name] = Setting(
            field.name, field.type, field.default, meta.description, **meta.extra
        )
    return found


def own_settings_first(model: type[Settings]) -> list[Setting]:
    """A class's own settings matter most, so they are listed before those that it inherits."""
    owners = model.__mro__[: model.__mro__.index(Settings)]
    names = dict.fromkeys(name for owner in owners for name in inspect.get_annotations(owner))
    return [settings_of(model)[name] for name in names]


def build(model: type[S], values: Mapping[str, Any]) -> S:
    """Make settings of loose values. None means "not given"."""
    return model(**check(model, values))


def check(model: type[Settings], values: Mapping[str, Any]) -> dict[str, Any]:
    """Return the values with the types of the model's fields."""
    known = settings_of(model)
    typed = {}
    for name, value in values.items():
        if name not in known:
            flag = "--" + str(name).replace("_", "-")
            cures = [f" Set {one.name} to false." for one in known.values() if one.off == flag]
            raise InputError(f"Unknown option {name!r}.{''.join(cures) or suggest(name, known)}")
        if value is not None:
            typed[name] = _typed(known[name], value)
    return typed


def narrow(settings: Settings, model: type[S]) -> S:
    """Return the part of `settings` that a base class `model` declares."""
    return model(**{name: getattr(settings, name) for name in model.__struct_fields__})


def _typed(setting: Setting, value: Any) -> Any:
    if Function in setting.kinds and (callable(value) or isinstance(value, Function)):
        return Function.of(value) if callable(value) else value
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    elif isinstance(value, timedelta):
        value = f"{value.total_seconds():f}s"
    elif isinstance(value, Number) and not isinstance(value, bool):
        value = str(value)  # as typed: a column may be called 3, and numpy's numbers are welcome
    if setting.path != "never" and isinstance(value, str):
        value = expanded(value)
    if bool in setting.kinds and isinstance(value, str):
        value = TRUTH.get(value.lower(), value)
    for kind in setting.kinds:
        bounded = Annotated[kind, msgspec.Meta(**setting.bounds)] if kind in (int, float) else kind
        with suppress(msgspec.ValidationError):
            return msgspec.convert(value, bounded, strict=False)
    shown = repr(value)[:60] if isinstance(value, str | bool) else f"a {type(value).__name__}"
    raise InputError(f"{setting.flag} can't be {shown}: give {_wanted(setting)}.")


def _wanted(setting: Setting) -> str:
    words = {bool: "true or false", int: "a whole number", float: "a number", str: "text"}
    signs = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
    wanted = [words[kind] for kind in setting.kinds if kind in words]
    if bounds := [f"{signs[sign]} {bound:,}" for sign, bound in setting.bounds.items()]:
        wanted[0] += " that is " + " and ".join(bounds)
    return " or ".join(wanted + setting.choices) or setting.metavar
