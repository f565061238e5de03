import shutil
import socket
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parents[2]


@pytest.fixture
def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def source_copy(tmp_path):
    """The files that a build needs, so that building leaves nothing in the checkout."""
    copy = tmp_path / "source"
    for folder in ("eventspider", "models"):
        shutil.copytree(CHECKOUT / folder, copy / folder, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "scrapy.cfg", "setup.py"):
        shutil.copy(CHECKOUT / name, copy)
    return copy
