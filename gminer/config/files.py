"""Settings from a YAML file, whose keys are the long options with underscores."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from gminer.config.model import S, Settings, build, check, settings_of
from gminer.errors import InputError, located
from gminer.files import PathLike, expanded, read_text

MAX_BYTES = 1 << 20
PLAIN = "a config is plain `option: value` lines, such as `minsup: 0.2%`, with no nesting or tags."
NULLS = ("", "~", "null")


def configure(model: type[S], config: PathLike | None, given: Mapping[str, Any]) -> S:
    """Return the settings in a config file, if there is one, overruled by those `given`."""
    return build(model, configured(model, config, given))


def configured(
    model: type[Settings], config: PathLike | None, given: Mapping[str, Any]
) -> dict[str, Any]:
    """Return just the values that the config file or `given` names."""
    return overruled({} if config is None else _read(Path(expanded(config)), model), given)


def overruled(values: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    return {**values, **{name: value for name, value in given.items() if value is not None}}


def anchored(values: Mapping[str, Any], model: type[Settings], folder: Path) -> dict[str, Any]:
    """Make the paths among the values relative to the folder of the file that names them."""
    settings = settings_of(model)
    return {name: settings[name].located(value, folder) for name, value in values.items()}


def _read(path: Path, model: type[Settings]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, node in _entries(path):
        with located(f"{path}:{key.start_mark.line + 1}"):
            if (name := _text(key)) in values:
                raise InputError(f"{name} is given twice. Keep one.")
            if node.id == "sequence" and node.tag.endswith(":seq"):
                values[name] = [_text(item) for item in node.value]
            else:
                values[name] = None if _text(node) in NULLS and not node.style else node.value
            check(model, {name: values[name]})
    return anchored(values, model, path.parent)


def _entries(path: Path) -> list[tuple[Any, Any]]:
    """Read nodes, not objects: no tag is run, and `007` and `no` stay text."""
    import yaml

    try:
        documents = list(yaml.compose_all(read_text(path, MAX_BYTES), yaml.BaseLoader))
    except RecursionError:
        raise InputError(f"{path}: {PLAIN}") from None
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        cause = getattr(error, "problem", None) or "a character is not allowed"
        raise InputError(
            f"{path}:{mark.line + 1 if mark else 1}: not valid YAML: {cause}. "
            "Write `option: value` lines, indented alike and with spaces."
        ) from None
    for document in documents:
        if not isinstance(document, yaml.MappingNode) and document.value != "":
            raise InputError(f"{path}:{document.start_mark.line + 1}: {PLAIN}")
    return [entry for document in documents for entry in document.value]


def _text(node: Any) -> str:
    if node.id != "scalar" or not node.tag.endswith(":str"):
        raise InputError(PLAIN)
    return node.value
