from io import BytesIO

import pytest
from PIL import Image

from gateway.publishing import pictures


@pytest.fixture
def drawn(monkeypatch):
    """The subjects that have really been drawn."""
    subjects, draw = [], pictures.draw
    monkeypatch.setattr(pictures, "draw", lambda subject, style: subjects.append(subject) or draw(subject, style))
    return subjects


@pytest.fixture
def blank_pictures(monkeypatch):
    """For tests that read only words. Each file still differs with its subject."""

    def draw(subject, _style):
        Image.new("L", (4, 4)).save(file := BytesIO(), "png")
        return file.getvalue() + repr(subject).encode()

    monkeypatch.setattr(pictures, "draw", draw)


@pytest.fixture
def club(make_club):
    return make_club(drawing=True)
