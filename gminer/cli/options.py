"""Flags made from a settings class, so that each option is declared once."""

from collections.abc import Callable
from typing import Any, get_origin

import click

from gminer.config.model import Setting, Settings, own_settings_first
from gminer.files import expanded

Command = Callable[..., Any]

MOST_SHOWN = 30  # rows of a table. --json and --out give all
PATH = click.types.FuncParamType(expanded)  # for options that are not settings

config_flag = click.option(
    "--config", metavar="FILE.yaml", help="Read options from a file. Flags overrule it."
)
json_flag = click.option("--json", "as_json", is_flag=True, help="Print one JSON object a line.")


def flags(model: type[Settings], without: tuple[str, ...] = ()) -> Callable[[Command], Command]:
    """Add a flag for each setting. Flags that are not given arrive as None."""

    def decorate(command: Command) -> Command:
        for setting in reversed(own_settings_first(model)):
            if setting.name not in without:
                command = _flag(setting)(command)
        return command

    return decorate


def _flag(setting: Setting) -> Callable[[Command], Command]:
    if bool in setting.kinds:
        names = f"{setting.flag}/{setting.off}" if setting.off else setting.flag
        return click.option(names, setting.name, is_flag=True, default=None, help=setting.text)
    default = "" if setting.default in (None, "") else f"  [default: {setting.default}]"
    metavar = setting.metavar or "|".join(setting.choices)
    return click.option(
        setting.flag,
        setting.name,
        metavar=metavar,
        help=setting.text + default,
        multiple=any(get_origin(kind) is tuple for kind in setting.kinds),
        callback=lambda _context, _option, value: None if value == () else value,
    )
