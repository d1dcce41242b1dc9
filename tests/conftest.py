import os

import pytest
from hypothesis import settings

settings.register_profile("repeatable", derandomize=True, deadline=None, database=None)
settings.load_profile("repeatable")


@pytest.fixture(scope="session", autouse=True)
def private_environment(tmp_path_factory):
    """No test downloads data, or reads or writes the user's cache and settings."""
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("SWARMKMEANS_")]:
            patch.delenv(name)
        patch.setenv("SWARMKMEANS_OFFLINE", "1")
        patch.setenv("SWARMKMEANS_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setenv("SWARMKMEANS_DATA", str(tmp_path_factory.mktemp("data")))
        yield
