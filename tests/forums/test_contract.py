"""What every back end must do. The first half runs against real boards too: see tests/support/forums/real.py."""

from datetime import UTC

import pytest

from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Blocked, TryLater, Unknown, Unreachable
from gateway.channels.forum.protocol import FileLink, Member
from tests.support.forums.discord import DiscordStandIn
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.forums.phpbb import PhpBBStandIn
from tests.support.forums.real import REAL_KINDS, RealBoard
from tests.support.forums.smf import SmfStandIn
from tests.support.forums.visitor import MEBIBYTE, Visitor, failure_of, picture

STAND_INS = {stand_in.kind: stand_in for stand_in in (SmfStandIn, PhpBBStandIn, DiscourseStandIn, DiscordStandIn)}


@pytest.fixture(scope="module")
def real_boards():
    boards = {kind: RealBoard(kind) for kind in REAL_KINDS}
    yield boards
    for board in boards.values():
        board.close()


@pytest.fixture(params=[*STAND_INS, *(f"real {kind}" for kind in REAL_KINDS)])
def anywhere(request, real_boards):
    if request.param in STAND_INS:
        with STAND_INS[request.param]() as forum:
            yield (visitor := Visitor(forum))
    else:
        board = real_boards[request.param.removeprefix("real ")]
        visitor = Visitor(board, board.session)
        board.us = visitor.backend.us
        yield visitor
        board.session = visitor.backend.session
    visitor.backend.close()


@pytest.fixture(params=STAND_INS)
def stand_in(request):
    with STAND_INS[request.param]() as forum:
        yield (visitor := Visitor(forum))
        visitor.backend.close()


def test_a_sound_forum_has_no_obstacles_and_its_history_is_not_read(anywhere):
    assert anywhere.backend.check() == []
    assert anywhere.thread() == anywhere.inbox() == []


def test_a_post_is_read_once_as_it_was_typed(anywhere):
    text = (
        '[quote]concede\n[quote]older[/quote]\nquoted too[/quote]\nmove "Ann\'s" <1st> & 2nd :) to Åby 💀\n  report win'
    )
    before = anywhere.forum.pace.now()
    id = anywhere.forum.post_as(anywhere.ann, text)
    (post,) = anywhere.thread()
    assert (post.id, post.author.id) == (id, anywhere.ann)
    assert post.source.startswith(text)
    assert post.made.tzinfo is UTC and before - 2 <= post.made.timestamp() <= anywhere.forum.pace.now() + 2
    assert not (post.is_ours or post.is_private or post.may_have_changed)
    anywhere.restart()
    assert anywhere.thread() == []


def test_an_edit_is_read_as_another_version(anywhere):
    id = anywhere.forum.post_as(anywhere.ann, "report win against Bob")
    (first,) = anywhere.thread()
    anywhere.forum.edit(id, "report loss against Bob")
    (second,) = anywhere.thread()
    assert second.id == id and second.version != first.version and second.may_have_changed
    assert second.source.startswith("report loss")


def test_a_member_s_picture_is_fetched_within_a_limit(anywhere):
    anywhere.forum.post_as(anywhere.ann, "Here is my army at last", {"army.png": picture(1)})
    (post,) = anywhere.thread()
    assert anywhere.files_of(post) == {"army.png": picture(1)}
    assert anywhere.backend.fetch(post.files[0], 1000) is None


def test_our_post_is_found_by_its_reference_but_not_in_a_copy(anywhere):
    draft, unsent = anywhere.draft(), anywhere.draft()
    id = anywhere.backend.post(draft)
    anywhere.forum.post_as(anywhere.ann, f"I can type these too: {draft.reference} {unsent.reference}")
    anywhere.restart()
    assert anywhere.backend.find(draft.reference) == id
    assert anywhere.backend.find(unsent.reference) is None
    ours, theirs = anywhere.thread()
    assert (ours.id, ours.is_ours, theirs.is_ours) == (id, True, False)
    assert "here is the news" in ours.source and ours.url


def test_posts_in_a_row_keep_to_the_flood_limit_through_a_restart(anywhere):
    first = anywhere.backend.post(anywhere.draft("The first of two posts in a row."))
    anywhere.restart()
    second = anywhere.backend.post(anywhere.draft("The second of two posts in a row."))
    assert [post.id for post in anywhere.thread()] == [first, second]


def test_our_pictures_arrive_and_an_edit_replaces_them(anywhere):
    pictures = {"map.png": picture(2), "chart.png": picture(3)}
    id = anywhere.backend.post(anywhere.draft("The map after turn one.", pictures))
    (post,) = anywhere.thread()
    assert anywhere.files_of(post) == pictures
    assert anywhere.backend.edit(id, anywhere.draft("The map after turn two.", {"map.png": picture(4)}))
    (post,) = anywhere.thread()
    assert post.id == id and "turn two" in post.source and "[img]" not in post.source
    assert anywhere.files_of(post) == {"map.png": picture(4)}


def test_a_post_that_is_gone_cannot_be_edited(anywhere):
    assert not anywhere.backend.edit("9999999", anywhere.draft())


def test_a_private_message_is_read_once_and_is_not_in_the_thread(anywhere):
    text = '[quote]old[/quote]\nattack "D2" & <C2>\nwith Ann\'s 2000'
    before = anywhere.forum.pace.now()
    anywhere.forum.message_from(anywhere.ann, text)
    (message,) = anywhere.inbox()
    assert message.is_private and message.author.id == anywhere.ann and message.source.startswith(text)
    assert before - 2 <= message.made.timestamp() <= anywhere.forum.pace.now() + 2
    assert anywhere.inbox() == []
    anywhere.backend.clear_inbox([message])
    assert anywhere.inbox() == anywhere.thread() == []


def test_a_private_message_goes_to_the_member_s_id_and_can_be_found(anywhere):
    forum, ann = anywhere.forum, Member(anywhere.ann, "Ann")
    is_real = isinstance(forum, RealBoard)
    received = forum.watch_member() if is_real else lambda: [message.text for message in forum.messages_to(ann.id)]
    draft = anywhere.draft("Your sealed orders were taken.")
    assert anywhere.backend.find(draft.reference, ann) is None
    id = anywhere.backend.send_privately(ann, draft)
    assert id and anywhere.backend.find(draft.reference, ann) == id
    (text,) = received()
    assert "Your sealed orders were taken." in text
    assert anywhere.backend.find(draft.reference, ann) == id
    assert anywhere.thread() == [] and all(message.is_ours for message in anywhere.inbox())


# The rest need a forum that can be made to misbehave.


def test_a_long_thread_is_read_in_order_and_then_costs_three_requests(stand_in):
    forum = stand_in.forum
    ids = [forum.post_as(stand_in.ann, f"Post number {number}") for number in range(47)]
    assert [post.id for post in stand_in.thread()] == ids
    for _ in range(5):
        stand_in.restart()
        forum.requests.clear()
        assert stand_in.thread() == []
        if forum.kind != "discord":
            assert stand_in.inbox() == []
        assert len(forum.requests) <= 3


def test_a_deleted_last_post_hides_no_later_one(stand_in):
    forum = stand_in.forum
    ids = [forum.post_as(stand_in.ann, f"Post number {number}") for number in range(16)]
    stand_in.thread()
    forum.delete(ids[-1])
    forum.delete(ids[3])
    later = forum.post_as(stand_in.ann, "report win")
    assert [post.id for post in stand_in.thread()] == [later]


def test_a_post_whose_answer_is_lost_is_unknown_and_then_found(stand_in):
    draft = stand_in.draft()
    stand_in.forum.drop_after_taking = True
    assert isinstance(failure_of(stand_in.backend.post, draft), Unknown)
    (taken,) = stand_in.forum.our_posts
    assert stand_in.backend.find(draft.reference) == taken.id


def test_a_private_message_whose_answer_is_lost_is_unknown_and_then_found(stand_in):
    draft, ann = stand_in.draft(), Member(stand_in.ann, "Ann")
    stand_in.forum.drop_after_taking = True
    assert isinstance(failure_of(stand_in.backend.send_privately, ann, draft), Unknown)
    assert len(stand_in.forum.messages_to(ann.id)) == 1
    assert stand_in.backend.find(draft.reference, ann)


def test_a_forum_that_is_down_loses_nothing(stand_in):
    id = stand_in.forum.post_as(stand_in.ann, "report win")
    stand_in.forum.obstacles.add("down")
    assert isinstance(failure_of(stand_in.thread), TryLater)
    assert isinstance(failure_of(stand_in.backend.post, stand_in.draft()), TryLater)
    stand_in.forum.obstacles.clear()
    assert [post.id for post in stand_in.thread()] == [id]


def test_a_closed_inbox_stops_only_that_member_s_messages(stand_in):
    forum, ann = stand_in.forum, Member(stand_in.ann, "Ann")
    bob = Member(forum.add_member("Bob"), "Bob")
    forum.closed_inboxes.add(ann.id)
    assert isinstance(failure_of(stand_in.backend.send_privately, ann, stand_in.draft()), Unreachable)
    stand_in.backend.send_privately(bob, stand_in.draft())
    assert (len(forum.messages_to(ann.id)), len(forum.messages_to(bob.id))) == (0, 1)


def test_a_picture_is_never_fetched_from_another_server(stand_in):
    with type(stand_in.forum)() as other:
        assert stand_in.backend.fetch(FileLink("army.png", f"{other.url}/army.png"), MEBIBYTE) is None
        assert other.requests == []


@pytest.mark.parametrize(
    ("kind", "obstacle"), [(kind, obstacle) for kind, made in STAND_INS.items() for obstacle in sorted(made.OBSTACLES)]
)
def test_check_names_each_obstacle_without_posting_or_telling_a_secret(kind, obstacle):
    with STAND_INS[kind]() as forum:
        forum.obstacles.add(obstacle)
        backend = open_backend(forum.forum_settings(), {}, forum.pace)
        found = backend.check()
        backend.close()
        assert [blocked.obstacle for blocked in found] == [obstacle]
        assert isinstance(found[0], Blocked) and found[0].why and "s3cret" not in f"{found} {backend.session}"
        assert len(forum.thread) == 1 and not forum.messages
