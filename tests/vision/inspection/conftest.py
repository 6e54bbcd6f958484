import pytest

from vision.inspection.inspector import Inspector


@pytest.fixture(scope="session")
def inspector(steel_folder):
    return Inspector(steel_folder)
