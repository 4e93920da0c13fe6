"""Settings from a YAML file, whose keys are the long options with underscores."""

import os
from collections.abc import Iterator, Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from gminer.config.model import S, Settings, build, check, settings_of
from gminer.errors import InputError, located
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
    import yaml

    values: dict[str, Any] = {}
    try:
        for line, key, value in _entries(path):
            with located(f"{path}:{line}"):
                if key in values:
                    raise InputError(f"{key} is given twice. Keep one.")
                check(model, {key: value})
            values[key] = value
    except yaml.YAMLError as error:
        cause = getattr(error, "problem", None) or "a character is not allowed"
        raise InputError(
            f"{path}:{_line(getattr(error, 'problem_mark', None))}: not valid YAML: {cause}. "
            "Write `option: value` lines, indented alike and with spaces."
        ) from None
    return anchored(values, model, path.parent)


def _entries(path: Path) -> Iterator[tuple[int, str, Any]]:
    """Read events, not objects: no tag is run, no alias expanded, and `007` and `no` stay text."""
    import yaml

    def scalar(event: Any) -> str:
        if not isinstance(event, yaml.ScalarEvent) or event.tag:
            raise InputError(
                f"{path}:{_line(event.start_mark)}: a config is plain `option: value` lines, such "
                "as `minsup: 0.2%`, with no nesting, aliases or tags."
            )
        return event.value

    def until(end: type) -> Iterator[Any]:
        return takewhile(lambda event: not isinstance(event, end), events)

    events: Iterator[Any] = yaml.parse(read_text(path, MAX_BYTES), yaml.BaseLoader)
    for start in events:
        if isinstance(start, yaml.MappingStartEvent):
            for key in until(yaml.MappingEndEvent):
                name, event = scalar(key), next(events)
                if isinstance(event, yaml.SequenceStartEvent) and not event.tag:
                    value: Any = [scalar(item) for item in until(yaml.SequenceEndEvent)]
                else:
                    value = None if scalar(event) in NULLS and not event.style else event.value
                yield _line(key.start_mark), name, value
        elif isinstance(start, yaml.NodeEvent) and getattr(start, "value", None) != "":
            scalar(yaml.Event(start.start_mark))


def _line(mark: Any) -> int:
    return mark.line + 1 if mark else 1
