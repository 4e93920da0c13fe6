"""Settings from a YAML file, whose keys are the long options with underscores."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gminer.config.model import S, Settings, build, check, settings_of
from gminer.errors import InputError
from gminer.files import read_text

MAX_BYTES = 1 << 20
NULLS = ("", "~", "null")


def configure(model: type[S], config: str | Path | None, given: Mapping[str, Any]) -> S:
    """Return the settings in a config file, if there is one, overruled by those `given`."""
    values = {} if config is None else _read(Path(config), model)
    return build(model, overruled(values, given))


def overruled(values: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    return {**values, **{name: value for name, value in given.items() if value is not None}}


def anchored(values: Mapping[str, Any], model: type[Settings], folder: Path) -> dict[str, Any]:
    """Make the paths among the values relative to the folder of the file that names them."""
    settings = settings_of(model)
    anchored = dict(values)
    for name, value in values.items():
        if isinstance(value, str) and value != "-":
            path = str(folder / os.path.expanduser(value))  # noqa: PTH111 (Path raises for ~nobody)
            metavar = settings[name].metavar
            if metavar in ("FILE", "DIR") or (metavar == "FILE|COLUMN" and os.path.isfile(path)):  # noqa: PTH113
                anchored[name] = path
    return anchored


def _read(path: Path, model: type[Settings]) -> dict[str, Any]:
    """Read events, not objects: no tag is run, no alias expanded, and `007` and `no` stay text."""
    import yaml

    values: dict[str, Any] = {}
    key, depth = None, 0
    try:
        for event in yaml.parse(read_text(path, MAX_BYTES), yaml.BaseLoader):
            place = f"{path}:{_line(event.start_mark)}"
            depth += isinstance(event, yaml.CollectionStartEvent)
            if not isinstance(event, yaml.NodeEvent) or (
                isinstance(event, yaml.MappingStartEvent) and depth == 1
            ):
                continue
            if not isinstance(event, yaml.ScalarEvent) or event.tag or not depth:
                raise InputError(
                    f"{place}: a config is plain `option: value` lines, such as `minsup: 0.2%`, "
                    "with no lists, nesting, aliases or tags."
                )
            if key is None:
                key = event.value
                continue
            if key in values:
                raise InputError(f"{place}: {key} is given twice. Keep one.")
            value = None if event.value in NULLS and not event.style else event.value
            try:
                check(model, {key: value})
            except InputError as error:
                raise InputError(f"{place}: {error}") from None
            values[key], key = value, None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "a character is not allowed"
        raise InputError(
            f"{path}:{_line(mark)}: not valid YAML: {cause}. "
            "Write `option: value` lines, indented alike and with spaces."
        ) from None
    return anchored(values, model, path.parent)


def _line(mark: Any) -> int:
    return mark.line + 1 if mark else 1
