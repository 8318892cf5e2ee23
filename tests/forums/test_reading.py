"""Which posts are for us, what they answer, and that each acts once."""

import pytest
from sqlalchemy import delete

from gateway.channels.forum.intake import poller
from gateway.service.rounds import read_forums, send_everything
from gateway.storage import forum_states, tables
from parser.posts.reader import read_post
from tests.support.club import ROSTER
from tests.support.forums.smf import SmfStandIn
from tests.support.photos import photo


def reported_winners(war):
    return [report["winner"] for report in war.club.events("reported")]


def is_settled(war):
    return bool(war.club.events("battle_settled"))


def test_the_threads_history_is_not_read(make_forum_club):
    war = make_forum_club()
    war.club.create()
    war.posts("cy", "join ford as Rust Host")
    assert war.tick() == war.tick() == [] and war.club.state["armies"] == []


def test_an_answer_to_the_post_that_campaign_create_made_is_read(make_forum_club):
    war = make_forum_club()
    send_everything(war.club.create().app)
    assert "join ford" in war.standing and "Rust Host joined" in war.says("cy", "join ford as Rust Host")


def test_c55_talk_gets_no_answer_and_does_nothing(war):
    war.club.create("twins").does(war.identity("di"), "join twins as Far Fleet")
    war.club.slug = "ford"
    war.club.does("bo", "I won")
    entry, ours = war.club.campaign.last_entry, war.thread[-1]
    for who, text in [
        ("cy", "Great game last night, Pale Court won that fair and square"),
        ("cy", "yes"),
        ("cy", "Confirmed"),
        ("cy", "Accept"),
        ("cy", "Thanks Fieldpost!"),
        ("cy", "Thanks Fieldpost, that was quick"),
        ("cy", "Move your tanks to the left next time"),
        ("cy", "I think Fieldpost is rather neat"),
        ("cy", "[quote author=Bo]\napprove\n[/quote]\n[s]resign[/s]"),
        ("cy", war.quoting(ours) + "What a lovely map"),
        ("cy", ours.post.text),
        ("zed", "I won"),
        ("di", "I won"),
    ]:
        war.posts(who, text)
    assert war.tick() == [] and war.club.campaign.last_entry == entry


@pytest.mark.parametrize("text", ["@Fieldpost yes", "Fieldpost, that is right", "{quote}yes", "approve"])
def test_c55_a_report_is_approved_by_an_exact_order_or_by_words_to_us(war, text):
    war.club.does("bo", "I won")
    war.tick()
    answer = war.says("cy", text.replace("{quote}", war.quoting(war.thread[-1])))
    assert is_settled(war) and "Pale Court beat Rust Host" in answer and "«approve" in answer


def test_c55_a_member_is_their_id_and_not_their_name(war):
    impostor = war.members["fake"] = war.forum.add_member("Cy")
    war.forum.names[war.id("cy")] = "Cyrus"
    war.says("fake", "@Fieldpost report loss")
    assert reported_winners(war) == [] and impostor != war.id("cy")
    assert "Cyrus (Rust Host)" in war.says("cy", "report loss") and reported_winners(war) == ["Pale Court"]


def test_a_question_is_asked_in_the_thread_and_only_its_own_members_yes_to_us_runs_it(war):
    assert "Are you sure?" in war.says("cy", "resign") and "quote this post" in war.thread[-1]
    war.posts("cy", "yes")
    war.says("zed", war.quoting(war.thread[-1]) + "yes")
    assert not war.club.events("army_retired")
    assert "Rust Host resigned" in war.says("cy", "@Fieldpost yes")


def test_a_yes_that_was_posted_before_the_question_does_not_answer_it(war):
    war.posts("cy", "resign")
    war.says("cy", "@Fieldpost yes")
    assert not war.club.events("army_retired")


def test_whoever_opens_with_our_name_hears_that_we_did_not_understand(war):
    assert "No order was found" in war.says("cy", "@Fieldpost frobnicate the widgets")
    assert "No order was found" in war.says("zed", "Hi Fieldpost, frobnicate the widgets")


def test_an_onlooker_can_ask_for_the_score_and_hears_why_their_army_list_is_not_taken(war):
    assert "1st: Pale Court" in war.says("zed", "@Fieldpost what's the score?")
    assert "Not done: «create force Lance»" in war.says("zed", f"create force Lance\n{ROSTER}\nend")


@pytest.mark.parametrize(
    ("markup", "link"), [("bbcode", "[url={}]Big [b]Dave[/b][/url]"), ("discourse", "[Big Dave]({})")]
)
def test_c62_a_link_to_a_profile_stands_for_its_member_only_where_an_address_may(markup, link):
    profile = "https://forum.club.example/memberlist.php?mode=viewprofile&u=12"
    post = read_post(f"invite {link.format(profile)}, smf:3\nchallenge {link.format(profile)}", markup)
    assert [line.text for line in post.lines] == [f"invite {profile}, smf:3", "challenge Big Dave"]


def test_a_newcomer_joins_in_their_own_words(make_forum_club):
    war = make_forum_club()
    war.club.create()
    war.tick()
    assert "«Blue Tide»" in war.says("di", "Hi Fieldpost, I'd like to play as Blue Tide please 😀")
    assert "What is your army called" in war.says("cy", "@Fieldpost can I join?")
    assert "Red Tide joined" in war.says("cy", war.quoting(war.thread[-1]) + "Sign me up as Red Tide, playing Raiders")
    assert war.club.campaign.armies["Red Tide"].player == war.identity("cy") and "Welcome" in war.inbox("cy")[0]


def test_a_private_message_is_always_for_us_and_is_answered_in_private(war):
    before = len(war.thread)
    assert "reported battle 1" in war.writes("cy", "Rust Host won, I'm glad to say")
    assert reported_winners(war) == ["Rust Host"] and len(war.thread) == before
    assert "gone to" in war.writes("cy", "Ref, could you ring me about the terrain?")
    assert "terrain" in war.club.mail("ref")[-1]


def test_one_post_answers_all_that_a_poll_found_across_pages(make_forum_club):
    war = make_forum_club(SmfStandIn)
    war.club.create()
    war.tick()
    war.posts("cy", "join ford as Rust Host")
    for number in range(20):
        war.posts("zed", f"Chatter number {number}")
    war.posts("di", f"join ford as Pale Court\ncreate force Veil\n{ROSTER}\nend")
    (answer,) = war.tick()
    assert answer.index("«join ford as Rust Host»") < answer.index("«create force Veil»")
    war.tick()
    war.forum.requests.clear()
    assert war.tick() == [] and len(war.forum.requests) <= 3


def test_a_crash_while_storing_loses_nothing_and_runs_nothing_twice(war, monkeypatch):
    war.posts("cy", "story The Ford\nIt rained.\nend")
    with monkeypatch.context() as crashing:
        crashing.setattr(poller.forum_states, "write", lambda *_: exit())
        with pytest.raises(SystemExit):
            read_forums(war.club.app)
    war.tick()
    with war.club.app.database.writing() as connection:
        name = forum_states.thread_of(war.club.app.settings.forums[0])
        feed = forum_states.read(connection, name, forum_states.Feed)
        feed.known.clear()
        forum_states.write(connection, name, feed)
    assert war.tick() == [] and len(war.club.events("story")) == 1


def test_c56_an_edit_never_runs_and_is_remarked_on_only_if_it_would_have_mattered(war):
    order, talk = war.posts("cy", "report win\nThanks for the gmae, Bo"), war.posts("cy", "Hello all")
    war.tick()
    war.forum.edit(order, "report win\nThanks for the game, Bo")
    war.forum.edit(talk, "Hello everyone")
    assert war.tick() == []
    war.forum.edit(order, "report loss", marked=False)
    assert "What it said then still counts" in war.tick()[0] and reported_winners(war) == ["Rust Host"]
    war.forum.edit(talk, "resign")
    assert "make a new post" in war.tick()[0] and war.tick() == []


def test_c56_an_edit_does_not_run_after_the_inbox_has_forgotten_the_post(war):
    order = war.posts("cy", "story The Ford\nIt rained.\nend")
    war.tick()
    with war.club.app.database.writing() as connection:
        connection.execute(delete(tables.inbox))
    war.forum.edit(order, "story The Ford\nIt poured.\nend")
    assert war.tick() == [] and len(war.club.events("story")) == 1


def just_before_the_deadline(war):
    war.club.now = war.club.campaign.battles[1].deadline
    war.tick(minutes=-10)


def test_c56_a_post_counts_from_when_it_was_made(war):
    just_before_the_deadline(war)
    war.posts("cy", "I won")
    war.tick(hours=5)
    assert not is_settled(war) and reported_winners(war) == ["Rust Host"]


@pytest.mark.parametrize("why", ["edited", "moderated"])
def test_c56_a_post_that_was_edited_or_moderated_counts_from_first_sight(smf_war, why):
    war = smf_war
    just_before_the_deadline(war)
    post = war.posts("cy", "I won", held=why == "moderated")
    if why == "moderated":
        war.says("zed", "Any news?")
    war.forum.approve(post) if why == "moderated" else war.forum.edit(post, "I won")
    assert "Not done" in war.tick(hours=5)[0]
    assert war.club.events("battle_settled")[0]["how"] == "rolled"


def test_c56_a_post_does_not_approve_a_report_that_changed_after_it_was_made(war):
    war.club.does("bo", "report draw")
    war.posts("cy", "approve")
    war.pass_time(minutes=5)
    war.club.does("bo", "report win")
    assert "has changed" in war.tick()[0] and not is_settled(war)


def test_c57_deadlines_wait_for_a_forum_that_is_down_and_the_referee_is_told(war):
    just_before_the_deadline(war)
    war.posts("cy", "I won")
    war.forum.obstacles.add("down")
    war.tick(minutes=30)
    assert war.faults and not war.club.mail("ref", "cannot be read")
    war.tick(hours=2)
    war.tick(hours=2)
    (told,) = war.club.mail("ref", "cannot be read")
    assert "48 hours at most" in told and not is_settled(war)
    war.forum.obstacles.clear()
    war.tick()
    assert reported_winners(war) == ["Rust Host"] and war.club.mail("ref", "can be read again")


def test_c57_the_referee_is_told_of_a_forum_that_asks_us_to_stay_away_for_hours(smf_war):
    smf_war.forum.mishaps["/index.php"] = (429, "", {"Retry-After": "18000"})
    smf_war.tick()
    asked = len(smf_war.forum.requests)
    smf_war.tick(minutes=61)
    assert smf_war.club.mail("ref", "cannot be read") and len(smf_war.forum.requests) == asked


def test_c57_a_deadline_waits_only_so_long_and_other_campaigns_not_at_all(make_forum_club):
    war = make_forum_club(wait_hours=6).open_war()
    deadline = war.club.campaign.battles[1].deadline
    war.club.create("twins")
    for who in ("ed", "flo"):
        war.club.enlist(who, f"Army of {who}")
    war.club.does("ref", "campaign twins\nstart")
    war.forum.obstacles.add("down")
    war.club.now = deadline
    war.tick(hours=5)
    assert war.club.state["turn"] > 1
    war.club.slug = "ford"
    assert not is_settled(war)
    war.tick(hours=2)
    assert is_settled(war)


def test_a_picture_in_a_post_is_an_attachment(war):
    assert "added photo 1" in war.says("cy", "report win", pictures={"table.jpg": photo()})
    war.forum.requests.clear()
    war.says("cy", "Look at my new tank", pictures={"tank.jpg": photo()})
    assert not any("tank" in request for request in war.forum.requests)


def test_a_stranger_gets_only_so_many_answers(make_forum_club):
    war = make_forum_club(settings="limits.unproven_replies_per_sender_per_hour = 2")
    war.club.create()
    war.tick()
    for _ in range(5):
        war.posts("zed", "list")
    assert "".join(war.tick()).count("Zed:") == 2
