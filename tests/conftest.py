import pytest

from tests.support.club import Club


@pytest.fixture
def make_club(tmp_path):
    """Makes clubs, each in a home of its own, and closes them afterwards."""
    clubs = []

    def make(settings="", **options):
        clubs.append(Club(tmp_path / f"home{len(clubs)}", settings, **options))
        return clubs[-1]

    yield make
    for club in clubs:
        club.close()


@pytest.fixture
def club(make_club):
    return make_club()
