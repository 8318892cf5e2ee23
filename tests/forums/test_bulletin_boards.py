"""The traps that SMF and phpBB set for a program that uses their pages."""

import re

import pytest

from gateway.channels.forum.backends.bulletin import browser
from gateway.channels.forum.backends.factory import open_backend
from gateway.channels.forum.outcomes import Refused, TryLater, Unknown
from gateway.channels.forum.protocol import FileLink, Member
from parser.posts.reader import read_post
from tests.support.forums.bulletin import HTML, redirect
from tests.support.forums.phpbb import PhpBBStandIn
from tests.support.forums.smf import SmfStandIn
from tests.support.forums.stand_in import PASSWORD
from tests.support.forums.visitor import Visitor, failure_of, picture
from tests.support.photos import noise, opened

NESTED = "[quote]first[quote]inner[/quote]\nconcede[/quote]\n[s]surrender[/s]\nreport win :)"
on_smf = pytest.mark.parametrize("board", [SmfStandIn], indirect=True)
on_phpbb = pytest.mark.parametrize("board", [PhpBBStandIn], indirect=True)


@pytest.fixture(params=[SmfStandIn, PhpBBStandIn])
def board(request):
    with request.param() as forum:
        yield forum


@pytest.fixture
def us(board):
    yield (visitor := Visitor(board))
    visitor.backend.close()


def chatter(us, count):
    return [us.forum.post_as(us.ann, f"Post number {number}") for number in range(count)]


def typed_lines(post):
    return [line.text for line in read_post(post.source, "bbcode").lines if line.role == "typed" and line.text.strip()]


def test_a_refused_password_is_tried_once_and_never_shown(board):
    backend = open_backend(board.forum_settings(password="incorrect"), {}, board.pace)
    for _ in range(3):
        refusal = failure_of(backend.end_of_thread)
        assert refusal.obstacle == "password" and "incorrect" not in refusal.why
    assert board.logins == ["incorrect"]


def test_the_password_is_sent_again_only_when_the_board_has_forgotten_us(board, us):
    board.sessions.clear()
    us.restart()
    us.thread()
    assert board.logins == [PASSWORD]
    board.remembered = "another"
    board.clock.sleep(3600)
    board.message_from(us.ann, "attack D2")
    assert [message.source for message in us.inbox()] == ["attack D2"]
    assert board.logins == [PASSWORD] * 2


def test_a_session_is_not_shown_to_another_board(board, us):
    with type(board)() as other:
        open_backend(other.forum_settings(), us.backend.session, other.pace).end_of_thread()
        assert other.logins == [PASSWORD]


@pytest.mark.parametrize("ending", ["/", "/index.php", "/index.php?topic=12.0", "/viewtopic.php?t=12#p3"])
def test_the_url_may_be_that_of_any_page(board, ending):
    assert open_backend(board.forum_settings(url=board.url + ending), {}, board.pace).us.id == board.us


def test_nothing_follows_a_form_or_a_redirect_to_another_server(board, us, monkeypatch):
    with type(board)() as other:
        form = f'<form id="frmLogin" action="{other.url}/"></form><form id="login" action="{other.url}/"></form>'
        for answer in ((200, form, HTML), redirect(other.url)):
            monkeypatch.setattr(board, "respond", lambda request, answer=answer: answer)
            (blocked,) = open_backend(board.forum_settings(), {}, board.pace).check()
            assert "another site" in blocked.why
        assert us.backend.fetch(FileLink("army.png", f"{board.url}/army.png"), 1000) is None
        assert other.requests == []


def test_a_page_that_is_too_large_is_not_read(us, monkeypatch):
    monkeypatch.setattr(us.forum, "respond", lambda request: (200, b" " * (browser.MOST_PAGE_BYTES + 1), HTML))
    assert "too large" in failure_of(us.thread).why


def test_a_server_s_error_leaves_only_a_post_in_doubt(board, us, monkeypatch):
    respond = board.respond
    monkeypatch.setattr(board, "respond", lambda it: (502, "", {}) if it.method == "POST" else respond(it))
    assert isinstance(failure_of(us.backend.post, us.draft()), Unknown)
    assert isinstance(failure_of(us.backend.post, us.draft(pictures={"map.png": picture(1)})), TryLater)
    monkeypatch.setattr(board, "respond", lambda request: (429, "", {"Retry-After": "90"}))
    assert failure_of(us.thread).seconds == 90


def test_a_post_approved_pages_back_is_read_at_once_as_one_that_may_have_changed(board, us):
    held = board.post_as(us.ann, "report win", held=True)
    chatter(us, 33)
    assert held not in [post.id for post in us.thread()]
    board.approve(held)
    assert [(post.id, post.may_have_changed) for post in us.thread()] == [(held, True)]


def test_the_last_post_counts_as_moderated_if_an_earlier_poll_should_have_seen_it(board, us):
    held = board.post_as(us.ann, "report win", held=True)
    board.clock.sleep(600)
    assert us.thread() == []
    board.approve(held)
    prompt = board.post_as(us.ann, "report loss")
    board.clock.sleep(6000)
    assert [(post.id, post.may_have_changed) for post in us.thread()] == [(held, True), (prompt, False)]


def test_idle_polls_come_round_to_an_unmarked_edit_and_to_an_approval_that_a_deletion_hides(board, us):
    first = chatter(us, 16)
    held = board.post_as(us.ann, "report win", held=True)
    chatter(us, 16)
    us.thread()
    board.edit(first[0], "concede", marked=False)
    board.delete(first[1])
    board.approve(held)
    assert sorted(post.id for _ in range(4) for post in us.thread()) == [first[0], held]


def test_a_post_that_was_marked_as_edited_before_we_saw_it_may_have_changed(board, us):
    board.edit(board.post_as(us.ann, "report loss"), "report win")
    assert [post.may_have_changed for post in us.thread()] == [True]


def test_a_guest_s_post_has_no_author_and_a_namesake_s_is_not_ours(board, us):
    board.post_as(None, "report win")
    board.post_as(namesake := board.add_member("Fieldpost"), "report win")
    assert [(post.author, post.is_ours) for post in us.thread()] == [
        (None, False),
        (Member(namesake, "Fieldpost"), False),
    ]


def test_a_locked_topic_is_still_read_with_its_quotes_kept_apart(board, us):
    board.post_as(us.ann, NESTED)
    board.obstacles.add("locked")
    (post,) = us.thread()
    assert typed_lines(post) == ["report win"]


@on_smf
def test_smf_s_removal_of_nested_quotes_turns_none_into_an_order(board, us):
    board.removes_nested_quotes = True
    board.post_as(us.ann, NESTED)
    (post,) = us.thread()
    assert typed_lines(post) == ["report win"] and not post.may_have_changed


@on_smf
def test_smf_s_mentions_are_known_by_id(board, us):
    board.post_as(us.ann, f"[member={board.us}]Old name[/member] I beat [member=7]Bob[/member]")
    (post,) = us.thread()
    assert (post.source, post.mentions) == ("@Fieldpost I beat @Bob", [Member("7", "Bob")])


@on_phpbb
def test_a_post_moved_to_another_topic_does_not_lead_us_there(board, us):
    moved = board.post_as(us.ann, "Off the subject")
    us.thread()
    board.moved = {moved, elsewhere := board.post_as(us.ann, "concede")}
    board.delete(moved)
    board.delete(elsewhere)
    here = board.post_as(us.ann, "report win")
    assert [post.id for post in us.thread()] == [here]


@pytest.mark.parametrize("obstacle", ["locked", "post_captcha", "no_attachments", "held"])
def test_an_obstacle_stops_a_post_and_is_named(board, us, obstacle):
    board.obstacles.add(obstacle)
    draft = us.draft(pictures={"map.png": picture(1)})
    assert failure_of(us.backend.post, draft).obstacle == obstacle
    assert us.backend.find(draft.reference) is None and us.thread() == []
    assert len(board.thread) == 1 + (obstacle == "held")


def test_our_held_post_is_found_once_it_is_approved_even_pages_back(board, us):
    board.obstacles.add("held")
    failure_of(us.backend.post, draft := us.draft())
    board.approve(id := board.thread[-1].id)
    chatter(us, 31)
    assert us.backend.find(draft.reference) == id


def test_a_post_made_while_we_write_does_not_stop_ours(board, us, monkeypatch):
    respond = board.respond

    def interrupted(request):
        if request.method == "POST":
            chatter(us, 1)
        return respond(request)

    monkeypatch.setattr(board, "respond", interrupted)
    assert us.backend.post(us.draft()) == board.our_posts[0].id


def test_a_longer_flood_limit_is_waited_out(board, us):
    board.flood_seconds = 30
    us.backend.post(us.draft())
    refusal = failure_of(us.backend.post, draft := us.draft())
    assert isinstance(refusal, TryLater)
    board.clock.sleep(refusal.seconds)
    assert us.backend.post(draft) == board.our_posts[1].id


def test_a_post_that_is_too_long_is_refused_in_the_board_s_words(us):
    refusal = failure_of(us.backend.post, us.draft("long " * 12_001))
    assert isinstance(refusal, Refused) and "characters" in refusal.why


def test_each_picture_stands_where_its_image_did(board, us):
    us.backend.post(us.draft(pictures={"map.png": picture(1), "chart.png": picture(2)}))
    (post,) = board.our_posts
    tags = re.findall(r"\[attach\D+(\d+)\](.+?)\[/", post.text.partition("That is all")[0])
    names = board.files if board.kind == "smf" else {str(n): [name] for n, name in enumerate(reversed(post.pictures))}
    assert [(names[number][0], name) for number, name in tags] == [("map.png", "map.png"), ("chart.png", "chart.png")]


def test_a_picture_over_the_limit_is_made_smaller_and_any_other_file_stops_the_post(board, us):
    large = {f"{seed}.jpg": noise(seed, (800, 600)) for seed in range(2)}
    us.backend.post(us.draft(pictures=large | {"map.png": picture(1)}))
    sent = board.our_posts[0].pictures
    assert sent["map.png"] == picture(1) and opened(sent["0.jpg"]).width > 400
    assert max(map(len, sent.values())) <= board.file_bytes < len(large["0.jpg"])
    assert board.kind != "smf" or sum(map(len, sent.values())) <= 192 * 1024
    assert failure_of(us.backend.post, us.draft(pictures={"x.png": bytes(300_000)})).obstacle == "no_attachments"


@on_smf
def test_smf_s_limits_on_private_messages(board, us):
    ann = Member(us.ann, "Ann")
    board.messages_an_hour = 1
    us.backend.send_privately(ann, us.draft())
    assert isinstance(failure_of(us.backend.send_privately, ann, us.draft()), TryLater)
    board.clock.sleep(3600)
    board.obstacles.add("message_captcha")
    assert failure_of(us.backend.send_privately, ann, us.draft()).obstacle == "message_captcha"
    assert len(board.messages_to(us.ann)) == 1


@on_smf
def test_a_name_that_smf_would_read_as_two_gets_its_message_alone(board, us):
    odd = board.add_member('Bob", "Ann')
    us.backend.send_privately(Member(odd, "Bob"), us.draft())
    assert (len(board.messages_to(odd)), len(board.messages_to(us.ann))) == (1, 0)


@on_smf
@pytest.mark.parametrize(("limit", "sent", "left"), [(None, 12, 12), (50, 12, 0), (None, 260, 5)])
def test_smf_s_inbox_is_cleared_only_if_it_can_fill_or_outgrows_the_feed(board, us, limit, sent, left):
    board.inbox_limit = limit
    ids = [board.message_from(us.ann, "status") for _ in range(sent)]
    read = []
    while messages := us.inbox():
        read += [message.id for message in messages]
        us.backend.clear_inbox(messages)
    assert sorted(read) == ids and len(board.messages_to(board.us)) == left


@on_phpbb
def test_phpbb_s_inbox_is_read_past_its_first_page_and_emptied(board, us):
    ids = [board.message_from(us.ann, "status") for _ in range(27)]
    messages = us.inbox()
    assert [message.id for message in messages] == ids and all(message.may_have_changed for message in messages)
    us.backend.clear_inbox(messages)
    assert board.messages_to(board.us) == []


@on_phpbb
def test_messages_that_phpbb_kept_back_are_released_when_stored_ones_make_room(board, us):
    board.inbox_limit = 2
    board.message_from(us.ann, "one")
    board.message_from(us.ann, "two")
    us.inbox()
    board.message_from(us.ann, "three")
    assert [message.source for message in us.inbox()] == ["three"]


@on_phpbb
def test_an_inbox_full_of_messages_from_before_our_time_is_reported_and_kept(board):
    board.inbox_limit = 1
    board.message_from(ann := board.add_member("Ann"), "old")
    us = Visitor(board)
    board.message_from(ann, "new")
    assert failure_of(us.inbox).obstacle == "full_inbox"
    assert len(board.messages_to(board.us)) == 2


def test_a_held_post_whose_answer_was_lost_is_not_sent_again(board, us):
    board.obstacles.add("held")
    board.drop_after_taking = True
    assert isinstance(failure_of(us.backend.post, draft := us.draft()), Unknown)
    us.restart()
    assert us.backend.find(draft.reference) is None
    assert failure_of(us.backend.post, draft).obstacle == "held" and len(board.thread) == 2


@on_smf
def test_a_member_s_link_to_our_own_messages_is_no_attachment(board, us):
    feed = f"{board.url}/index.php?action=.xml;type=smf;sa=personal_messages;limit=9"
    board.post_as(us.ann, f"[url={feed};x=/index.php?action=dlattach;attach=1]list.txt[/url]", {"army.png": picture(1)})
    assert [link.name for link in us.thread()[0].files] == ["army.png"]


@on_smf
def test_a_quote_keeps_its_post_s_id_when_the_source_is_withheld(board, us):
    board.removes_nested_quotes = True
    board.post_as(us.ann, "[quote author=Fieldpost link=msg=77 date=1]Is that right?[/quote]\nyes")
    assert [quote.post_id for quote in read_post(us.thread()[0].source, "bbcode").quotations] == ["77"]


def test_an_address_with_no_such_board_is_named_as_the_fault(board, monkeypatch):
    monkeypatch.setattr(board, "respond", lambda request: (404, "Not Found", HTML))
    (blocked,) = open_backend(board.forum_settings(), {}, board.pace).check()
    assert blocked.obstacle == "no_thread" and board.url in blocked.why


def test_a_post_that_exactly_fills_the_last_page_is_found_and_read_past(board, us):
    chatter(us, board.page_size - 2)
    id = us.backend.post(draft := us.draft())
    assert us.backend.find(draft.reference) == id == us.thread()[-1].id
    assert chatter(us, 1) == [post.id for post in us.thread()]


def test_a_poll_that_finds_only_our_own_post_costs_no_more_than_an_idle_one(board, us):
    chatter(us, 17)
    us.thread()
    id = us.backend.post(us.draft())
    board.requests.clear()
    assert [post.id for post in us.thread() + us.inbox()] == [id] and len(board.requests) == 3


def test_the_deletion_of_the_last_post_does_not_send_us_through_the_history(board):
    for _ in range(100):
        board.post_as(None, "From before our time")
    us = Visitor(board)
    (last,) = chatter(us, 1)
    us.thread()
    board.delete(last)
    board.requests.clear()
    assert us.thread() == [] and len(board.requests) <= 3
