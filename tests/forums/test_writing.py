"""What we post, and what we do when a forum will not take it."""

import re

import pytest

from gateway.admin.forums import check_forums
from gateway.admin.health import faults_of
from gateway.channels.forum.outgoing import bundles
from gateway.service.startup import open_app
from gateway.settings.loader import load_settings
from gateway.storage import forum_posts
from parser.toml_files import FileMistake
from tests.support.forums.discord import DiscordStandIn
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.forums.phpbb import PhpBBStandIn
from tests.support.forums.smf import SmfStandIn
from tests.support.forums.stand_in import PASSWORD


def forum_faults(war):
    return [fault.words for fault in faults_of(war.club.app) if fault.topic == "forum"]


def restart(war, old, new):
    """With a change to the settings."""
    file, app = war.club.home / "fieldpost.toml", war.club.app
    file.write_text(file.read_text().replace(old, new))
    fresh = open_app(war.club.home)
    fresh.close()
    app.settings = fresh.settings


@pytest.mark.parametrize("kind", [SmfStandIn, PhpBBStandIn, DiscourseStandIn, DiscordStandIn])
def test_a_member_plays_a_mail_player_on_each_kind_of_forum(make_forum_club, kind):
    war = make_forum_club(kind)
    war.forum.is_staff = True
    war.open_war()
    assert "Battle 1: Rust Host attacks Pale Court" in war.thread[-1] and "Due" in war.standing
    assert "bo@players.example" in war.inbox("cy")[-1] and "@players" not in "".join(war.thread)
    assert "reported battle 1" in war.writes("cy", "I won that one, 45-30")
    war.club.reply("bo", "Yes, that's right")
    assert "Rust Host beat Pale Court" in war.tick()[0]
    digest = war.tick(days=7)[0]
    assert "week 1" in digest and digest.post.pictures and not any("week 1" in one for one in war.inbox("cy"))
    assert "1-0-0" in war.standing and "Due" not in war.standing and len(war.standing.post.pictures) == 1
    assert [finding.verdict for finding in check_forums(war.club.app)] == ["ok"]


def test_news_comes_in_order_whichever_channel_caused_it_and_a_march_is_none(make_forum_club):
    war = make_forum_club().open_war(battle=False)
    war.club.does("bo", "move Veil to Karsk")
    assert war.tick() == []
    war.club.does("ref", "announce\nClub night is off\nend")
    war.posts("cy", "move Spear to Ford")
    (post,) = war.tick()
    assert re.search(r"\[color=#\w+\]\[b\](\[nobbc\])?Rust Host\S* took Ford", post.post.text)
    assert post.index("Club night is off") < post.index("«move Spear to Ford»")
    war.club.does("bo", "move Veil to Ford")
    assert war.tick()[0].count("Battle 1: Pale Court attacks Rust Host") == 1


def test_news_that_is_taken_back_is_retracted_and_what_was_never_told_is_not(war):
    war.club.does("ref", "pause")
    war.club.does("ref", "undo")
    assert war.tick() == []
    war.club.does("ref", "extend battle 1 by 2 days")
    assert "extended battle 1" in war.tick()[0]
    war.club.does("ref", "undo")
    assert "No longer so: A referee extended battle 1" in war.tick()[0]


def test_without_orders_a_forum_gets_digests_and_is_never_read(make_forum_club):
    war = make_forum_club(SmfStandIn, orders=False)
    club = war.club.create()
    club.enlist("ann", "Rust Host")
    club.enlist("bo", "Pale Court")
    club.does("ref", "start")
    assert war.says("cy", "help") == "" and war.forum.requests == []
    assert ["week 1" in post for post in war.tick(days=7)] == [True] == [True for _ in war.thread]


def test_smfs_attachments_do_not_pile_up(smf_war):
    war = smf_war
    for _ in range(3):
        war.tick(days=7)
    with_pictures = [post.partition("\n")[0] for post in war.thread if post.post.pictures]
    assert with_pictures == ["The Battle for the Ford: how things stand", "The Battle for the Ford, week 3"]
    assert not any(
        "[attach" in post.post.text or "[img" in post.post.text for post in war.thread if "Ford, week 1" in post
    )
    assert f"msg{war.standing.post.id}" in war.says("cy", "map")


def test_a_standing_post_that_is_deleted_is_made_again(war):
    war.forum.delete(war.standing.post.id)
    war.club.does("ref", "rule battle 1 draw")
    war.tick()
    assert "0-1-0" in war.standing


@pytest.mark.parametrize("mishap", ["hang up", "crash"])
def test_a_post_that_got_through_unanswered_is_not_posted_again(smf_war, monkeypatch, mishap):
    war = smf_war
    war.posts("cy", "I won")
    if mishap == "hang up":
        war.forum.drop_after_taking = True
        war.tick()
    else:
        with monkeypatch.context() as crashing, pytest.raises(SystemExit):
            crashing.setattr(forum_posts, "mark_posted", lambda *_: exit())
            war.tick()
    war.tick(minutes=11)
    assert sum("Done: «I won»" in post for post in war.thread) == 1 and "«standings»" not in war.says("cy", "standings")


@pytest.mark.parametrize(
    ("obstacle", "advice"),
    [
        ("post_captcha", "Anti-Spam"),
        ("locked", "may not reply"),
        ("challenge", "IP address"),
        ("theme", "default theme"),
    ],
)
def test_an_obstacle_loses_nothing_and_the_referee_hears_once_what_to_ask(smf_war, obstacle, advice):
    war = smf_war
    war.posts("cy", "I won")
    war.forum.obstacles.add(obstacle)
    assert war.tick() == war.tick(hours=2) == []
    (told,) = (mail for mail in war.club.mail("ref") if "Nothing is lost" in mail)
    assert advice in told and advice in forum_faults(war)[0]
    assert any(advice in finding.words for finding in check_forums(war.club.app))
    war.forum.obstacles.clear()
    assert sum("Done: «I won»" in post for post in war.tick(hours=2)) == 1 and forum_faults(war) == []


def test_after_a_held_post_no_other_is_made_until_it_is_approved(smf_war):
    war = smf_war
    war.forum.obstacles.add("held")
    war.says("cy", "I won")
    war.says("cy", "standings")
    war.tick(hours=2)
    (held,) = (post for post in war.forum.thread if post.is_held)
    assert "approve the one that waits" in war.club.mail("ref")[-1]
    war.forum.obstacles.clear()
    war.forum.approve(held.id)
    war.tick(hours=2)
    assert sum("Done: «I won»" in post for post in war.thread) == 1 and "Pale Court" in war.thread[-1]


def test_a_refused_password_is_not_tried_again_until_it_changes(make_forum_club):
    war = make_forum_club(SmfStandIn, password="wrong-one")
    war.club.create()
    war.tick()
    tried = len(war.forum.requests)
    war.tick(days=1)
    assert "was refused" in next(check_forums(war.club.app)).words and len(war.forum.requests) == tried
    assert "wrong-one" not in repr(war.club.mail("ref")) and "was refused" in war.club.mail("ref")[-1]
    list(check_forums(war.club.app, retries_login=True))
    assert len(war.forum.requests) > tried
    restart(war, "wrong-one", PASSWORD)
    war.tick()
    assert "Rust Host joined" in war.says("cy", "join ford as Rust Host")


def test_c59_a_battle_waits_for_a_member_who_cannot_be_sent_their_pairing(make_forum_club):
    war = make_forum_club().open_war(battle=False)
    war.forum.closed_inboxes.add(war.id("cy"))
    war.says("cy", "move Spear to Ford")
    assert "Cy: I have a private message for you" in "".join(war.tick())
    assert war.club.mail("ref", "Cy cannot be sent private messages")
    war.forum.closed_inboxes.clear()
    war.tick(hours=2)
    assert sum("This is battle 1" in message for message in war.inbox("cy")) == 1


@pytest.mark.parametrize("trouble", ["their inbox", "a captcha"])
def test_c59_a_linked_member_gets_by_mail_what_the_forum_will_not_take(war, trouble):
    code = re.search(r"«link (.+?)»", war.writes("cy", "link"))[1]
    war.club.does("cy", f"link {code}")
    war.tick()
    war.writes("cy", "confirm")
    war.writes("cy", "use forum")
    war.forum.closed_inboxes.add(war.id("cy")) if trouble == "their inbox" else war.forum.obstacles.add(
        "message_captcha"
    )
    war.club.does("bo", "I won")
    war.tick()
    assert "Pale Court" in war.club.mail("cy")[-1] and "comes by mail" in war.club.mail("cy")[-1]
    war.club.reply("cy", "Yes, that's right")
    assert war.club.events("battle_settled")
    war.forum.closed_inboxes.clear()
    war.forum.obstacles.clear()
    before = len(war.inbox("cy"))
    war.tick(hours=2)
    assert len(war.inbox("cy")) == before


def test_a_forum_that_is_down_delays_no_other(make_forum_club):
    with DiscordStandIn() as discord:
        war = make_forum_club(SmfStandIn, settings=discord.settings_toml("twins"))
        discord.obstacles.add("down")
        war.club.create("twins").create()
        war.tick()
        assert "Rust Host joined" in war.says("cy", "join ford as Rust Host")
        assert len(war.faults) == 1 and "Discord" in war.faults[0] and "Twin" not in "".join(war.thread)


def test_a_long_direct_message_has_its_title_on_each_part(make_forum_club):
    war = make_forum_club(DiscordStandIn)
    war.club.create()
    war.tick()
    war.says("cy", "join ford as Rust Host")
    assert re.match(r"# Welcome to .* \(1/\d\)", war.inbox("cy")[0])


def test_a_post_goes_without_its_pictures_if_the_board_has_no_room(smf_war):
    war = smf_war
    war.forum.obstacles.add("no_attachments")
    (digest,) = war.tick(days=7)
    assert "week 1" in digest and "[img" not in digest.post.text
    assert "attachment space" in war.club.mail("ref", "takes no pictures")[0]


def test_members_of_another_site_are_not_taken_for_the_old_ones(smf_war):
    war = smf_war
    old = war.forum.url
    restart(war, f'url = "{old}"', f'url = "{old}/new"')
    war.tick()
    assert "moved_from" in forum_faults(war)[0]


@pytest.mark.parametrize(
    ("change", "fix"),
    [
        ({"url": "http://127.0.0.1:1/other"}, "a name of its own"),
        ({}, "a thread of its own"),
        ({"topic_id": 99, "username": "Other"}, "the same member"),
    ],
)
def test_entries_that_would_be_mixed_up_are_refused(tmp_path, change, fix):
    with SmfStandIn() as forum:
        entries = forum.settings_toml("ford") + forum.settings_toml("twins", **change)
    (tmp_path / "fieldpost.toml").write_text(f'address = "war@club.example"\n{entries}')
    with pytest.raises(FileMistake, match=fix):
        load_settings(tmp_path)


def test_a_fault_while_making_a_post_stops_no_tick_and_loses_no_answer(war, monkeypatch):
    with monkeypatch.context() as broken:
        broken.setattr(bundles, "posts_of", lambda *_: 1 / 0)
        assert war.says("cy", "I won") == ""
    assert "Done: «I won»" in war.tick()[0]
