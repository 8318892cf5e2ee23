"""What is Discourse's own, beyond the contract."""

import pytest
from msgspec.structs import replace

from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import TryLater, Unknown
from gateway.channels.forum.protocol import Draft, FileLink, Member
from tests.support.forums.discourse import CATEGORY, TOPIC, DiscourseStandIn
from tests.support.forums.visitor import MEBIBYTE, Visitor, failure_of

DIGEST = Draft("fieldpost-0123456789abcdef-3-1", "The Scrap War, week 3", "![Map](map.png) The Rust Host won.")


@pytest.fixture
def site():
    with DiscourseStandIn() as forum:
        yield forum


@pytest.fixture
def bot(site):
    yield (visitor := Visitor(site))
    visitor.backend.close()


@pytest.fixture
def in_category(site):
    yield (backend := open_backend(site.forum_settings(orders=False, topic_id=None, category=CATEGORY), {}, site.pace))
    backend.close()


def test_uploads_take_the_place_of_their_images_or_go_at_the_end(in_category, site):
    assert in_category.check() == []
    in_category.post(replace(DIGEST, pictures={"map.png": b"map", "chart.png": b"chart"}))
    assert site.our_posts[0].text == "![Map](upload://u1.png) The Rust Host won.\n\n![](upload://u2.png)"


def test_no_part_of_a_digest_in_a_new_topic_is_posted_twice(in_category, site):
    site.drop_after_taking = True
    assert isinstance(failure_of(in_category.post, DIGEST), Unknown)
    topic = in_category.find(DIGEST.reference)
    assert in_category.post(DIGEST) == topic
    second = replace(DIGEST, reference="fieldpost-0123456789abcdef-3-2", follows=topic)
    site.drop_after_taking = True
    assert isinstance(failure_of(in_category.post, second), Unknown)
    in_category.post(second)
    assert len(site.our_posts) == len(site.topics[int(topic)].posts) == 2


def test_a_reply_that_an_earlier_version_posted_is_found_in_a_long_topic(bot, site):
    for _ in range(50):
        site.post_as(bot.ann, "chat")
    id = site.post_as(site.us, f"Week 3\n\n<!-- fieldpost {DIGEST.reference} -->")
    for _ in range(25):
        site.post_as(bot.ann, f"<!-- fieldpost {DIGEST.reference} -->")
    assert bot.backend.find(DIGEST.reference) == id


@pytest.mark.parametrize("mishap", [None, (500, "", {}), (200, "<html>", {})])
def test_a_search_that_fails_does_not_say_that_the_post_is_missing(bot, site, mishap):
    site.mishaps[f"/t/{TOPIC}.json"] = mishap
    assert isinstance(failure_of(bot.backend.find, "fp-1"), TryLater)


def test_the_same_short_answer_can_be_given_twice_in_a_row(bot, site):
    for reference in ("a", "b"):
        bot.backend.post(Draft(reference, "", "Done."))
    assert len(site.our_posts) == 2 and site.refusals == 0


@pytest.mark.parametrize("path", ["/uploads.json", "/posts.json"])
def test_a_rate_limit_is_honoured_even_without_json(bot, site, path):
    site.mishaps[path] = 429, "Slow down", {"Retry-After": 12}
    draft = bot.draft(pictures={"map.png": b"map"})
    assert failure_of(bot.backend.post, draft) == TryLater(12, "Discourse answered 429.")


@pytest.mark.parametrize("obstacle", ["held", "locked", "no_attachments", "no_thread", "password"])
def test_a_refused_post_names_its_obstacle(bot, site, obstacle):
    site.obstacles.add(obstacle)
    assert failure_of(bot.backend.post, bot.draft(pictures={"map.png": b"map"})).obstacle == obstacle


def test_a_refusal_gives_the_forums_reason(in_category):
    assert "Title is too short" in failure_of(in_category.post, replace(DIGEST, title="Week 3")).why


def test_a_hidden_post_is_read_when_it_comes_back_however_far_behind_and_a_whisper_never(bot, site):
    site.hidden.add(hidden := site.post_as(bot.ann, "report win"))
    site.whispers.add(site.post_as(bot.ann, "resign"))
    queued = site.post_as(bot.ann, "approve", held=True)
    chat = [site.post_as(bot.ann, "chat") for _ in range(45)]
    assert [post.id for post in bot.thread()] == chat
    site.requests.clear()
    assert bot.thread() == bot.inbox() == [] and len(site.requests) == 3
    site.hidden.clear()
    site.approve(queued)
    assert [(post.id, post.may_have_changed) for post in bot.thread()] == [(hidden, True), (queued, False)]


def test_an_edit_within_the_grace_period_still_shows(bot, site):
    id = site.post_as(bot.ann, "report win")
    site.clock.sleep(60)
    site.edit(id, "report loss", marked=False)
    assert bot.thread()[0].may_have_changed


def test_only_what_is_outside_quotes_addresses_us_or_counts_as_a_file(bot, site):
    quoted = '[quote="Bo, post:2"]\n@Fieldpost ![x](upload://q.png)\n[/quote]\n> ![y](upload://r.png)\n'
    site.post_as(bot.ann, f"{quoted}@Fieldposter ![z](https://elsewhere.example/uploads/z.png)")
    site.post_as(bot.ann, "@fieldpost, my list: [army.ros|attachment](upload://s.ros) (2 KB)")
    ours = bot.backend.post(bot.draft())
    site.replies[site.post_as(bot.ann, "yes")] = ours
    chat, listed, _, reply = bot.thread()
    assert (chat.is_for_us, listed.is_for_us, reply.is_for_us) == (False, True, True)
    assert not chat.files and [file.name for file in listed.files] == ["army.ros"]


def test_the_key_fetches_nothing_but_uploads(bot, site):
    site.requests.clear()
    assert bot.backend.fetch(FileLink("x", f"{site.url}/uploads/../t/{TOPIC}.json"), MEBIBYTE) is None
    assert site.requests == []


def test_many_private_topics_are_each_read_once_and_an_old_one_only_from_now(bot, site):
    site.message_from(bot.ann, "resign")
    old = site.topics[max(site.topics)]
    site.clock.sleep(1)
    bot.places["inbox"] = bot.backend.end_of_inbox()
    ids = [site.message_from(bot.ann, f"Message {number}") for number in range(65)]
    assert sorted(post.id for post in bot.inbox()) == ids
    assert bot.inbox() == []
    later = [site.message_from(bot.ann, "status", topic=old) for _ in range(23)]
    assert [post.id for post in bot.inbox()] == later


def test_an_answer_goes_in_the_members_own_topic_until_another_can_read_it(bot, site):
    site.message_from(bot.ann, "pending")
    theirs = site.topics[max(site.topics)]
    bot.inbox()
    bot.backend.send_privately(Member(bot.ann, "Ann"), bot.draft())
    theirs.readers.add(site.add_member("Bob"))
    bot.backend.send_privately(Member(bot.ann, "Ann"), bot.draft())
    assert len(theirs.posts) == 2 and site.topics[max(site.topics)].readers == {site.us, bot.ann}


def test_a_message_does_not_go_to_whoever_has_taken_the_members_old_name(bot, site):
    site.names[bot.ann] = "Annie"
    other = site.add_member("Ann")
    bot.backend.send_privately(Member(bot.ann, "Ann"), bot.draft())
    assert (len(site.messages_to(bot.ann)), len(site.messages_to(other))) == (1, 0)
    site.obstacles.add("no_messages")
    assert failure_of(bot.backend.send_privately, Member(other, "Ann"), bot.draft()).obstacle == "no_messages"


def test_an_inbox_that_the_key_may_not_read_is_not_taken_for_an_empty_one(bot, site):
    inbox, forbidden = "/topics/private-messages/Fieldpost.json", (403, {"errors": ["You are not permitted."]}, {})
    site.mishaps[inbox] = forbidden
    assert failure_of(bot.inbox).obstacle == "no_messages"
    site.mishaps[inbox] = forbidden
    assert [blocked.obstacle for blocked in bot.backend.check()] == ["no_messages"]
