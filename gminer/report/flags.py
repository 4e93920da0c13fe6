"""Options, written as the flags that give them."""

import shlex
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from gminer.config.model import Settings, settings_of


def flags_of(
    options: Mapping[str, Any], model: type[Settings], without: Collection[str] = ()
) -> list[str]:
    """Those of a model's options that differ from their defaults, each quoted for a shell."""
    flags = []
    for name, setting in settings_of(model).items():
        value = options.get(name)
        if name in without or value in (None, [], setting.default):
            continue
        if isinstance(value, bool):
            flags.append(setting.flag if value else setting.off)
        else:
            values = value if isinstance(value, list | tuple) else [value]
            flags += [f"{setting.flag} {shlex.quote(str(one))}" for one in values]
    return flags


def without_folders(options: Mapping[str, Any], model: type[Settings]) -> dict[str, Any]:
    """A report is passed around, so it names files but no folders. Stored paths are absolute."""
    return dict(options) | {
        name: path.name
        for name, setting in settings_of(model).items()
        if setting.path != "never" and (path := Path(str(options.get(name)))).is_absolute()
    }
