import subprocess
from collections.abc import Callable
from pathlib import Path

import pytest


@pytest.fixture
def command(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> Callable[[str], str]:
    """Runs the wheel's `grn` command in a scratch folder, which becomes the test's own."""
    monkeypatch.chdir(tmp_path)
    return lambda words: subprocess.run(["grn", *words.split()], check=True, stdout=subprocess.PIPE, text=True).stdout
