"""Keywords made from a settings class, so that `help()` and notebooks show the real ones."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

from gminer.config.model import Settings, own_settings_first

F = TypeVar("F", bound=Callable[..., Any])


def keywords(model: type[Settings]) -> Callable[[F], F]:
    """Spell out a function's `**options`. Editors, which run no code, read `typed.pyi` for them."""

    def decorate(function: Any) -> Any:
        signature, settings = inspect.signature(function), own_settings_first(model)
        *named, options = signature.parameters.values()
        named += [
            inspect.Parameter(one.name, options.KEYWORD_ONLY, default=one.default)
            for one in settings
            if one.name not in signature.parameters
        ]
        function.__signature__ = signature.replace(parameters=named)
        function.__annotations__[options.name] = Any  # their type exists only for editors
        lines = [f"    {one.name}: {one.text}{_choices(one.choices)}" for one in settings]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", "", "Keywords:", *lines])
        return function

    return decorate


def _choices(choices: list[str]) -> str:
    return f" ({', '.join(map(repr, choices))})" if choices else ""
