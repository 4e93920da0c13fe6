import subprocess
import sys
from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"


@pytest.fixture(scope="session")
def shared():
    """The folder of real graphs beside the checkout, which is not part of the project."""
    if not (SHARED / "data").is_dir():
        pytest.skip("the real graphs are not beside the checkout")
    return SHARED


@pytest.fixture
def gminer_command(tmp_path):
    """Run the command in a process of its own, in `tmp_path`."""

    def run(*arguments, **options):
        command = [sys.executable, "-m", "gminer", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, **options)

    return run


def pytest_make_parametrize_id(val, argname):
    """Packed bytes hold the time, and workers that name a case differently refuse to run."""
    return argname if isinstance(val, bytes) else None
