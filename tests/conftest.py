import json
import os
from pathlib import Path

import pytest

from harness.project import Project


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
