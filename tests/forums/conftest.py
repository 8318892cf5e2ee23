from contextlib import ExitStack, closing

import pytest

from tests.support.club import Club
from tests.support.forum_club import ForumClub, SavedWar
from tests.support.forums.smf import SmfStandIn


@pytest.fixture
def make_forum_club(make_club, monkeypatch):
    """Given a kind of stand-in, it goes through that kind's back end and HTTP. Else it is `direct`."""
    with ExitStack() as stack:

        def make(kind=None, **options):
            forum = stack.enter_context((kind or SmfStandIn)())
            return ForumClub(make_club, forum, monkeypatch, direct=kind is None, **options)

        yield make


def _saved_war(home, *, direct):
    with SmfStandIn() as forum:
        with pytest.MonkeyPatch.context() as monkeypatch:
            war = ForumClub(lambda settings: Club(home, settings), forum, monkeypatch, direct=direct).open_war()
        war.club.close()
        yield SavedWar(war)


@pytest.fixture(scope="session")
def saved_war(tmp_path_factory):
    yield from _saved_war(tmp_path_factory.mktemp("war"), direct=True)


@pytest.fixture(scope="session")
def saved_smf_war(tmp_path_factory):
    yield from _saved_war(tmp_path_factory.mktemp("war"), direct=False)


@pytest.fixture
def war(saved_war, tmp_path, monkeypatch):
    """As `open_war` leaves it."""
    war = saved_war.restored(tmp_path / "war", monkeypatch)
    with closing(war.club):
        yield war


@pytest.fixture
def smf_war(saved_smf_war, tmp_path, monkeypatch):
    """The same, through SMF's pages, at several times the cost."""
    war = saved_smf_war.restored(tmp_path / "smf_war", monkeypatch)
    with closing(war.club):
        yield war
