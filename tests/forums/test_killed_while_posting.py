"""A forum goes on with a post that it has been sent, though the process that sent it has died."""

import pytest

from gateway.service.housekeeping import free_dead_leases
from gateway.storage import forum_posts


def test_a_post_that_the_forum_is_still_storing_at_a_restart_is_not_made_again(war, monkeypatch):
    war.posts("cy", "report win")
    before = len(war.thread)
    with monkeypatch.context() as dying:
        dying.setattr(forum_posts, "mark_posted", lambda *_: exit())
        with pytest.raises(SystemExit):
            war.tick()
    on_its_way = war.forum.thread.pop()

    free_dead_leases(war.club.app, starting=True)
    war.tick(seconds=3)
    war.forum.thread.append(on_its_way)
    assert war.tick() == [] and len(war.thread) == before + 1
    assert war.says("cy", "@Fieldpost standings")
