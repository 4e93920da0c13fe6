"""Editors and `help()` show the keywords that the settings declare.

Run this file to write `gminer/config/typed.pyi` again, after a change to the settings.
"""

import inspect
import pydoc
from pathlib import Path
from typing import get_type_hints

import pytest

import gminer
from gminer.config.features import CompareOptions, FeatureOptions
from gminer.config.graph import GraphOptions
from gminer.config.model import settings_of
from gminer.config.motifs import MotifOptions
from gminer.config.search import MineOptions, SupportOptions
from gminer.config.stats import EstimateOptions, WeightOptions

STUB = Path(gminer.__file__).parent / "config/typed.pyi"
# Each type of keywords: its settings, its base, and what its functions take by name.
TYPES = {
    "GraphKeywords": (GraphOptions, "TypedDict", "labels"),
    "MineKeywords": (MineOptions, "GraphKeywords", "graph"),
    "MotifKeywords": (MotifOptions, "GraphKeywords", "graph"),
    "SupportKeywords": (SupportOptions, "GraphKeywords", "graph measure"),
    "FeatureKeywords": (FeatureOptions, "GraphKeywords", "graph"),
    "CompareKeywords": (CompareOptions, "TypedDict", ""),
    "WeightKeywords": (WeightOptions, "TypedDict", "objects"),
    "EstimateKeywords": (EstimateOptions, "WeightKeywords", "objects value"),
}
FUNCTIONS = {
    **dict.fromkeys(["mine", "iter_mine"], MineOptions),
    **dict.fromkeys(["support", "iter_support"], SupportOptions),
    "motifs": MotifOptions,
    "features": FeatureOptions,
    "compare": CompareOptions,
    "read_graph": GraphOptions,
    "weights": WeightOptions,
    "estimate": EstimateOptions,
}


def loose_type(setting):
    """As wide as what is accepted: a text may be given as a number, and a file as an object."""
    if setting.path == "never":
        if setting.kinds in ((bool,), (int,), (float,)):
            return f"{setting.kinds[0].__name__} | None"
        if setting.choices and len(setting.kinds) == 1:
            return f"Literal[{', '.join(map(repr, setting.choices))}] | str | None".replace(
                "'", '"'
            )
        if setting.choices or {*setting.kinds} <= {str, int, float}:
            return "str | float | None"
    return "Any"


def stub():
    lines = [
        "# Written by tests/test_keywords.py, from the settings.",
        "# ruff: noqa: E501",
        "# fmt: off",
    ]
    lines += ["from typing import Any, Literal, TypedDict"]
    declared = {"TypedDict": set()}
    for name, (model, base, named) in TYPES.items():
        declared[name] = settings_of(model).keys() - {*named.split()}
        lines += ["", f"class {name}({base}, total=False):"]
        lines += [
            f"    {key}: {loose_type(settings_of(model)[key])}"
            for key in sorted(declared[name] - declared[base])
        ]
    return "\n".join(lines) + "\n"


def test_editors_see_the_settings_of_today():
    assert STUB.read_text() == stub(), "Type: python tests/test_keywords.py"


@pytest.mark.parametrize("name", FUNCTIONS)
def test_help_shows_each_keyword_with_its_default_and_meaning(name):
    function = getattr(gminer, name)
    parameters = inspect.signature(function).parameters
    shown = " ".join(pydoc.plain(pydoc.render_doc(function)).split())
    assert "**" not in shown and "return" in get_type_hints(function)
    for key, setting in settings_of(FUNCTIONS[name]).items():
        assert parameters[key].default in (setting.default, None, inspect.Parameter.empty)
        assert f"{key}: {' '.join(setting.text.split())}" in shown


if __name__ == "__main__":
    STUB.write_text(stub())
