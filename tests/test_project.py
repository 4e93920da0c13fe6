"""The manual is true: its examples print what it shows, and it covers every option."""

import doctest
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import click
import pytest

from gminer.cli import exit_status, main

ROOT = Path(__file__).resolve().parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/**/*.md"))]
LESSONS = [ROOT / "README.md", ROOT / "docs/tutorial.md", *sorted(ROOT.glob("docs/how-to/*.md"))]
STEP = re.compile(r"```sh\n(?!pip )([^`]*)```\n(?:\n```text\n([^`]*)```)?")


def name_of(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [one for one in PAGES if ">>> " in one.read_text()], ids=name_of)
def test_python_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    failed, tried = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert tried
    assert not failed


def run(line):
    """A command that needs no shell runs in this process, which has its kernels loaded."""
    program, *arguments = shlex.split(line)
    if program == "gminer" and ">" not in arguments:
        return exit_status(arguments)
    return subprocess.run(line, shell=True).returncode


@pytest.mark.parametrize("page", LESSONS, ids=name_of)
def test_commands_print_what_the_page_shows(page, tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    (tmp_path / "examples").symlink_to(ROOT / "examples")
    steps = STEP.findall(page.read_text())
    assert sum(bool(shown) for _, shown in steps) == page.read_text().count("```text") > 0
    for commands, shown in steps:
        statuses = [run(line) for line in commands.replace("\\\n", " ").splitlines()]
        printed = re.sub(r"[ \t]+", " ", "".join(capfd.readouterr()))
        assert not any(statuses), printed
        for line in filter(None, map(str.split, shown.splitlines())):
            start = ".*".join(re.escape(part.strip()) for part in " ".join(line).split("…"))
            assert re.search(rf"^ ?{start}(?!\d)", printed, re.M), f"{line} not in:\n{printed}"
        for written in re.findall(r"--(?:out|occurrences) (\S+)", commands):
            assert Path(written).exists()


def commands_of(group):
    for command in group.commands.values():
        yield from commands_of(command) if isinstance(command, click.Group) else [command]


def test_the_reference_has_every_option():
    chapters = [*ROOT.glob("docs/reference/*.md"), ROOT / "docs/experiments.md"]
    documented = set(re.findall(r"--[\w-]+", "".join(page.read_text() for page in chapters)))
    flags = {flag for command in commands_of(main) for one in command.params for flag in one.opts}
    assert {flag for flag in flags if flag.startswith("--")} - documented == set()


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", text).replace(" ", "-") for text in headings]
