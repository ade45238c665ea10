import pytest

from shluk.fetch import pages


@pytest.fixture(autouse=True)
def warm_workers(monkeypatch):
    """Starting an extractor for each test would take most of the suite's time."""
    monkeypatch.setattr(pages, "stop_workers", lambda: None)
