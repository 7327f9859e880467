from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

PUBLIC_DATA = Path(__file__).parents[2] / "shared" / "data"


@pytest.fixture(autouse=True)
def store_folder(tmp_path, monkeypatch):
    """No test touches the real store."""
    monkeypatch.setenv("SIMILARITY_STORE", str(tmp_path / "store"))
    return tmp_path / "store"


@pytest.fixture(scope="session")
def public_file():
    def find(name):
        if not (PUBLIC_DATA / name).exists():
            pytest.skip(
                f"{name} is not in {PUBLIC_DATA}; docs/performance.md says how to supply it"
            )
        return PUBLIC_DATA / name

    return find
