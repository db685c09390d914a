import pytest

from grader.student import past_checks


@pytest.fixture
def own_checks(tmp_path, monkeypatch):
    """Keeps this process's stored checks out of the user's cache."""
    monkeypatch.setattr(past_checks, "user_cache", lambda: tmp_path / "cache")
