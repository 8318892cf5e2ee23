from contextlib import ExitStack

import pytest

from tests.support.forum_club import ForumClub
from tests.support.forums.smf import SmfStandIn


@pytest.fixture
def make_forum_club(make_club, monkeypatch):
    with ExitStack() as stack:
        yield lambda kind=SmfStandIn, **options: ForumClub(
            make_club, stack.enter_context(kind()), monkeypatch, **options
        )


@pytest.fixture
def war(make_forum_club):
    return make_forum_club().open_war()
