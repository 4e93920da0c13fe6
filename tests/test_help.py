"""Help pages show every command and option once, the common ones first."""

import pkgutil
import re
from importlib import import_module

import pytest

from gminer import cli
from gminer.cli.help import OPTIONS, OptionsInSections

IN_SECTIONS = [name for name, one in cli.main.commands.items() if len(one.params) > 8]


def page(capsys, *command):
    assert cli.exit_status([*command, "--help"]) == 0
    return capsys.readouterr().out


def test_every_command_is_listed_with_its_whole_first_line(capsys):
    names = [module.name for module in pkgutil.iter_modules(cli.__path__)]
    commands = [name for name in names if hasattr(import_module(f"gminer.cli.{name}"), name)]
    listed = re.findall(r"^  (\w+)  +[A-Z].*\w\.$", page(capsys), re.M)
    assert listed[0] == "mine"
    assert sorted(listed) == sorted(commands)


@pytest.mark.parametrize("name", IN_SECTIONS)
def test_every_option_stands_once_in_a_named_section(name, capsys):
    command, text = cli.main.commands[name], page(capsys, name)
    assert isinstance(command, OptionsInSections)
    flags = {one.name: one.opts[0] for one in command.params if one.opts[0].startswith("--")}
    shown = re.findall(r"^  (--[\w-]+)", text.partition("Other options:")[0], re.M)
    assert sorted(shown) == sorted(flags.values())
    common = [flags[option] for option in command.common.split()]
    assert shown[: len(common)] == common


def test_sections_name_only_options_that_exist():
    options = {one.name for command in cli.main.commands.values() for one in command.params}
    assert set(" ".join(OPTIONS.values()).split()) <= options
