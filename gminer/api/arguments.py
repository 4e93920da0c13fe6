"""Keywords that take an object where the option of their name takes a path."""

import os
from collections.abc import Mapping
from typing import Any


def split_objects(values: Mapping[str, Any], *names: str) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the options, paths included, and those of the `names` that are objects."""
    objects = {
        name: values[name]
        for name in names
        if not isinstance(values.get(name), str | os.PathLike | None)
    }
    return {name: value for name, value in values.items() if name not in objects}, objects
