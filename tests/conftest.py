import json
import os
from pathlib import Path

import pytest

from harness.project import Project

# No test reads dbt's debug log, and writing it is a tenth of a small run.
os.environ.setdefault("DBT_LOG_LEVEL_FILE", "none")
Project.is_warm = True
SLOWEST = ["demo", "publishing", "click_studies", "recipes", "holdouts", "portfolio"]


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that neither worker is left with one at the end."""
    places = {f"test_{name}": place for place, name in enumerate(SLOWEST)}
    items.sort(key=lambda item: places.get(item.path.stem, len(places)))


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    """One database for a test file. A run costs seconds, so give it many studies at once."""
    return Project(tmp_path_factory.mktemp("project"))


@pytest.fixture
def fresh_project(tmp_path):
    return Project(tmp_path)


@pytest.fixture(scope="session")
def real_data():
    """A folder of public data sets that are not ours to ship. docs/development.md lists them."""
    if "ADLIFT_REAL_DATA" not in os.environ:
        pytest.skip("ADLIFT_REAL_DATA is not set")
    return Path(os.environ["ADLIFT_REAL_DATA"]).resolve()


@pytest.fixture(scope="session")
def reference(real_data):
    """Figures from R's survey package and SciPy, by data set."""
    return json.loads((real_data / "reference_values.json").read_text())["datasets"]
