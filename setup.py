"""For `scrapyd-deploy`, which builds its egg by running this file. The project is described in pyproject.toml."""

from setuptools import setup

setup()
