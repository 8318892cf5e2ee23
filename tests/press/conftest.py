import pytest

from gateway.press import easel


@pytest.fixture
def drawn(monkeypatch):
    """The subjects that have really been drawn."""
    subjects, draw = [], easel.draw
    monkeypatch.setattr(easel, "draw", lambda subject, style: subjects.append(subject) or draw(subject, style))
    return subjects


@pytest.fixture
def club(make_club):
    return make_club(drawing=True)
