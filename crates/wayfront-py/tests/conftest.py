from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def change_to_repository_root(monkeypatch):
    """The tests name files as the manual does."""
    monkeypatch.chdir(Path(__file__).parents[3])
