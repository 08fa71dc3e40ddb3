import pytest


@pytest.fixture(autouse=True)
def cache(monkeypatch, tmp_path):
    """Keep every test away from the user's own cache."""
    folder = tmp_path / "cache"
    monkeypatch.setenv("WEKARP_CACHE", str(folder))
    return folder
