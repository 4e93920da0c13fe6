"""The methods by which notebooks show our objects.

The objects lie below `report`, which draws them, so it is looked up only when a notebook asks.
"""

from importlib import import_module
from typing import Any


def as_html(shown: Any) -> str:
    return import_module("gminer.report.notebook").to_html(shown)


def as_svg(pattern: Any) -> str:
    return import_module("gminer.report.notebook").on_paper(pattern)
