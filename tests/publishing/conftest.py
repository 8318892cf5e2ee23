import pytest

from gateway.publishing import pictures


@pytest.fixture
def drawn(monkeypatch):
    """The subjects that have really been drawn."""
    subjects, draw = [], pictures.draw
    monkeypatch.setattr(pictures, "draw", lambda subject, style: subjects.append(subject) or draw(subject, style))
    return subjects


@pytest.fixture
def club(make_club):
    return make_club(drawing=True)
