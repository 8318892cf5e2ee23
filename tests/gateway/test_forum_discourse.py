import pytest

from gateway.channels.forum.backends.discourse import post_to_discourse
from gateway.channels.forum.outcomes import Posted, Refused, TryLater, Unknown
from tests.support.forum_servers import HANG_UP, SECRET, Discourse

NEW_TOPIC = {"category": 4, "title": "The Scrap War, week 3"}


@pytest.fixture
def site():
    with Discourse() as server:
        yield server


def post(site, key=SECRET, **changes):
    arguments = {"external_id": "scrap war/3", "text": "Week 3", "pictures": {}, "maybe_sent": False} | changes
    return post_to_discourse(site.url + "/", key, "référee", **arguments)


def test_uploads_take_the_place_of_their_images_or_go_at_the_end(site):
    pictures = {"map.png": b"map", "chart.png": b"chart"}
    assert post(site, **NEW_TOPIC, text="![Map](map.png) won", pictures=pictures) == Posted("100")
    assert site.posts[0]["raw"] == "![Map](upload://u1.png) won\n\n![](upload://u2.png)"
    assert site.uploads == [b"map", b"chart"]


@pytest.mark.parametrize("maybe_sent", [True, False])
def test_a_topic_whose_answer_was_lost_is_not_opened_twice(site, maybe_sent):
    site.mishaps["/posts.json"] = HANG_UP
    assert isinstance(post(site, **NEW_TOPIC), Unknown)
    assert post(site, **NEW_TOPIC, maybe_sent=maybe_sent) == Posted("100")
    assert len(site.posts) == 1


def test_a_reply_whose_answer_was_lost_is_found_at_the_end_of_a_long_topic(site):
    site.posts += [{"id": n, "topic_id": 9, "raw": "chat"} for n in range(1, 51)]
    site.mishaps["/posts.json"] = HANG_UP
    assert isinstance(post(site, topic_id=9), Unknown)
    assert post(site, topic_id=9, maybe_sent=True) == Posted("51")
    assert len(site.posts) == 51


@pytest.mark.parametrize("where", [NEW_TOPIC, {"topic_id": 9}])
def test_a_post_that_never_arrived_is_sent_after_the_check(site, where):
    assert isinstance(post(site, **where, maybe_sent=True), Posted)
    assert len(site.posts) == 1


@pytest.mark.parametrize("mishap", [HANG_UP, (500, "", {}), (200, "<html>", {})])
def test_nothing_is_sent_while_the_check_fails(site, mishap):
    site.mishaps["/t/9.json"] = mishap
    assert isinstance(post(site, topic_id=9, maybe_sent=True), TryLater)
    assert site.posts == []


@pytest.mark.parametrize("path", ["/uploads.json", "/posts.json"])
def test_a_rate_limit_is_honoured_even_without_json(site, path):
    site.mishaps[path] = (429, "Slow down", {"Retry-After": 12})
    assert post(site, topic_id=9, pictures={"map.png": b"map"}) == TryLater(12, "Discourse answered 429.")
    assert site.posts == []


def test_a_refusal_gives_the_forums_reason_but_never_the_key(site):
    assert "Title is too short" in post(site, category=4, title="Week 3").why
    for key in ("wr0ng-key", "wr0ng\nkey"):
        outcome = post(site, key, topic_id=9)
        assert isinstance(outcome, Refused)
        assert "wr0ng" not in outcome.why
