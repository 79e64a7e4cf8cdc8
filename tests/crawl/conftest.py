import time

import pytest

from foafrec.web import guard


@pytest.fixture
def later(monkeypatch):
    """Move the clock on: `later(days=2)`."""
    real, ahead = time.time, [0.0]
    monkeypatch.setattr(time, "time", lambda: real() + ahead[0])

    def move(*, days=0, hours=0):
        ahead[0] += (days * 24 + hours) * 3600

    return move


@pytest.fixture
def public(sites, monkeypatch):
    """A site on loopback that the guard takes for one on the open internet."""
    monkeypatch.setattr(guard, "is_public", lambda address: address == "127.0.0.2")
    return sites("127.0.0.2")
