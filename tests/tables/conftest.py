from pathlib import Path

import pytest


def pytest_collection_modifyitems(items):
    """A warning that a test of tables does not expect fails it."""
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.filterwarnings("error"))
