import re
import zipfile

import pytest

from gateway.orders.options import options_of
from gateway.publishing.board import refresh_board
from gateway.publishing.digests import current_digest
from gateway.publishing.files import write_battle_post
from gateway.publishing.forum_parts import parts_of
from gateway.settings.forums import Discord, Discourse
from gateway.storage import editions
from gateway.storage.backups import write_backup
from tests.support.club import address_of
from tests.support.photos import logo, noise, opened, photo
from tests.support.publishing import digest_of, digest_text, files_of, html_of, open_war

TALE = (
    "The ford ran red by the second turn. My riveters held the mill against three charges, and the baron crossed "
    "the water alone under a sky full of smoke."
)


@pytest.fixture
def war(make_club):
    return open_war(make_club('[board]\nfolder = "site"', drawing=True))


def kept(club):
    with club.app.database.reading() as connection:
        return sorted(editions.sent_picture_names(connection))


def board(club, page):
    assert refresh_board(club.app) == []
    return (club.home / "site" / "ford" / page).read_text()


def offered(club, who):
    with club.app.database.reading() as connection:
        (found,) = options_of(club.app, connection, address_of(who), None)
    return [option.example for option in found.options]


def photos_of(files):
    return [name for name in files if name.endswith(".jpg")]


def test_c54_a_result_brings_its_photos_and_write_up_to_the_digest_posts_board_and_backup(war, tmp_path):
    answer = war.reply("ann", f"I won!\n\n{TALE}", files={"a.jpg": photo(1), "b.jpg": photo(2), "c.gif": b"GIF89a"})
    assert "added photos 1 and 2 to battle 1" in answer and "«c.gif» was not kept" in answer
    assert "Shall I keep what you wrote as your report of battle 1?" in answer
    assert len(photos_of(files_of(war.mail("bo")[-1]))) == 2 and not war.events("written_up")
    assert "wrote up battle 1" in war.write("ann", "yes", answering=answer)
    war.reply("bo", "approve")
    war.wait(days=7)
    digest = war.mail("bo", "week 1")[-1]
    assert "The ford ran red" in digest and 'src="cid:ford-photo-2.jpg"' in html_of(digest)
    assert opened(files_of(digest)["ford-photo-1.jpg"]).size == (1200, 900)
    post, *photos = write_battle_post(war.app, "ford", 1, "smf", tmp_path / "post")
    assert "The ford ran red" in post.read_text() and len(photos) == 2
    page = board(war, "battles.html")
    assert "The ford ran red" in page and all(
        (war.home / "site/pictures" / name).exists() and name in page for name in kept(war)
    )
    with zipfile.ZipFile(write_backup(war.home, war.app.database, tmp_path / "b.zip")) as backup:
        assert all(name.encode() in backup.read("fieldpost.db") for name in kept(war)) and kept(war)


def test_c54_the_sender_or_a_referee_removes_them_from_past_digests_too(war):
    war.reply("ann", f"I won\nwrite-up\n{TALE}\nend", files={"a.jpg": photo(1), "b.jpg": photo(2)})
    war.wait(days=7)
    war.mail()
    assert "Photo 2" in board(war, "digest-1.html")
    assert "remove photo 1" in offered(war, "ann") and "remove photo 1" not in offered(war, "bo")
    war.is_refused("bo", "remove photo 1", "C54")
    war.is_refused("bo", "remove write-up battle 1", "C54")
    war.does("ann", "rename army to Red Dawn\nremove photo 1")
    war.is_refused("ann", "undo", "C54")
    assert photos_of(digest_of(war, "smf", 1)) == ["ford-photo-2.jpg"]
    war.does("ref", "remove photo 2\n" + next(one for one in offered(war, "ref") if one.startswith("remove write-up")))
    assert war.mail("ann", "Photo 2") and "Photo 2, from Red Dawn, was removed" in digest_text(war)
    for text in (digest_text(war, 1), board(war, "digest-1.html"), board(war, "battles.html"), board(war, "feed.xml")):
        assert not re.search("ford ran red|Photo [12]|As told by", text)
    assert "ford ran red" not in str(war.events())
    assert kept(war) == [] and not list((war.home / "site/pictures").glob("sent-*"))
    war.is_refused("ref", "remove photo 2", "C54")


def test_c54_stories_and_announcements_keep_their_photos(war):
    war.reply("ann", "story Dawn\nThe sun rose.\nend", files={"a.jpg": photo(1)})
    war.write("ref", "announce\nNew tables.\nend", files={"b.jpg": photo(2)}, answering=war.mail("ref")[0])
    assert photos_of(files_of(war.mail("bo", "announcement")[-1])) == ["ford-photo-2.jpg"]
    assert re.search("New tables.*Photo 2, from a referee.*sun rose.*Photo 1, from Rust", digest_text(war), re.S)
    assert "Photo 1" in board(war, "armies.html") and "Photo 2" in board(war, "index.html")


@pytest.mark.parametrize(
    ("text", "is_reply"), [("I won", False), (f"We beat them in the end. {TALE}", False), ("I think I won", True)]
)
def test_c54_pictures_wait_with_a_held_order_until_the_yes(war, text, is_reply):
    asked = war.write("ann", text, files={"a.jpg": photo()}, answering=war.mail("ann")[-1] if is_reply else None)
    assert kept(war) == [] and not war.events("reported")
    done = war.write("ann", "yes", answering=asked)
    assert "added photo 1 to battle 1" in done and len(kept(war)) == 1
    assert ("Shall I keep what you wrote" in done) == (TALE in text)


def test_c54_photos_and_words_that_come_later_are_asked_about(war):
    war.does("bo", "I lost")
    asked = war.reply("ann", "", files={"a.jpg": photo()})
    assert "Shall I keep your photo with battle 1?" in asked and kept(war) == []
    war.write("ann", "yes", answering=asked)
    asked = war.write("bo", TALE, answering=war.mail("bo", "Battle 1")[0])
    war.write("bo", "yes", answering=asked)
    assert len(kept(war)) == 1 and war.events("written_up") == [{"army": "Pale Court", "battle": 1, "text": TALE}]


def test_c54_nothing_is_kept_of_a_refusal_a_dry_run_an_undo_or_a_bystander(war):
    war.enlist("cy", "Ash Band")
    assert "was not kept" in war.reply("ann", "report battle 9 win", files={"a.jpg": photo()})
    assert "was not kept" in war.reply("cy", "status", files={"a.jpg": photo()})
    assert "no part in battle 1" in war.reply("cy", "add photos to battle 1", files={"a.jpg": photo()})
    assert "was not kept" in war.write("ann", "", files={"a.jpg": photo()})
    war.reply("ann", "check\nI won", files={"a.jpg": photo()})
    assert kept(war) == []
    war.reply("ann", "report battle 1 win", files={"a.jpg": photo()})
    assert kept(war)
    war.does("ann", "undo")
    assert kept(war) == []


def test_c54_anothers_undo_replays_an_order_with_photos(war):
    war.does("bo", "colour purple")
    war.reply("ann", "story Dawn\nThe sun rose.\nend", files={"a.jpg": photo()})
    war.does("bo", "undo")
    assert len(kept(war)) == len(war.events("photos_added")) == 1


def test_c54_the_limits_of_a_mail_and_an_army_are_told(make_club):
    club = open_war(make_club("[limits]\nphotos_per_mail = 2\nphotos_per_army = 1"))
    answer = club.reply("ann", "I won", files={f"{n}.jpg": photo(n * 50) for n in range(3)})
    assert "one message can bring 2 photos" in answer and "an army can keep 1 photo" in answer and len(kept(club)) == 1


@pytest.mark.parametrize(
    ("format", "most", "most_bytes"), [("smf", 4, 192_000), ("phpbb", 3, 10**6), ("mybb", 5, 10**6)]
)
def test_c54_each_post_keeps_within_its_forums_limits(war, format, most, most_bytes):
    war.reply("ann", "I won", files={f"{n}.jpg": noise(n, (500, 400)) for n in range(6)})
    war.reply("bo", "approve", files={f"{n}.jpg": noise(n, (500, 400)) for n in range(6, 9)})
    files = digest_of(war, format)
    posts = [content.decode() for name, content in files.items() if name.endswith(".txt")]
    attached = [[name for name in files if name in post] for post in posts]
    assert len(photos_of(sum(attached, []))) == 8 and "1 more photo" in "".join(posts)  # noqa: RUF017
    assert all(len(names) <= most and sum(len(files[name]) for name in names) <= most_bytes for names in attached)


def test_c54_pictures_follow_a_result_that_is_given_in_answer_to_our_question(war):
    asked = war.reply("ann", "I think I won", files={"a.jpg": photo()})
    assert "Your picture waits" in asked
    assert "added photo 1" in war.write("ann", "report draw", answering=asked)


@pytest.mark.parametrize(
    ("before", "story"),
    [
        ("Hi all,\nI won", "We played on Tuesday evening at the club, and it went on until Wednesday morning. " + TALE),
        ("", "I lost. The Host was cut down at the water, and those who lived will never speak of it. " + TALE),
    ],
    ids=["dates", "results"],
)
def test_c54_a_write_up_is_kept_whole_without_its_greeting_or_signature(war, before, story):
    answer = war.reply("ann", f"{before}\n\n{story}\n\nCheers,\nAnn")
    if "Did you mean" in answer:
        answer = war.write("ann", "yes", answering=answer)
    war.write("ann", "yes", answering=answer)
    assert [written["text"] for written in war.events("written_up")] == [story]


def test_c54_an_offer_that_is_passed_over_is_not_put_again(war):
    offer = war.reply("ann", f"I won\n\n{TALE}")
    assert "Shall I keep" in offer and war.write("ann", "Thanks!", answering=offer) is None
    assert not war.events("written_up")


@pytest.mark.parametrize(
    "forum",
    [
        Discord(campaign="ford", webhook_url="http://127.0.0.1/hook"),
        Discourse(campaign="ford", url="http://127.0.0.1", api_key="k", username="u", topic_id=1),
    ],
)
def test_c54_a_forum_gets_each_photo_with_the_post_that_names_it(war, forum):
    war.reply("ann", "I won\nwrite-up\n" + f"{TALE}\n" * 20 + "end", files={"a.jpg": photo()})
    parts = parts_of(current_digest(war.app, 1).issue, forum, war.app.settings)
    assert ["Photo 1" in part.text for part in parts if photos_of(part.pictures)] == [True]


def test_c53_old_emblems_do_not_pile_up_and_an_undo_brings_the_last_back(war):
    for colour in ("red", "green", "blue"):
        war.reply("ann", "emblem", files={"logo.png": logo(colour=colour)})
    assert len(kept(war)) == 2
    war.does("ann", "undo")
    assert kept(war) == [war.campaign.armies["Rust Host"].emblem]


def test_c53_an_emblem_and_a_colour_are_drawn_on_the_map_and_the_board(war):
    def colours():
        image = opened(digest_of(war, "smf")["ford-1-map.png"]).convert("RGB")
        return {colour for _, colour in image.getcolors()}

    def is_drawn(wanted):
        return any(sum(abs(a - b) for a, b in zip(one, wanted, strict=True)) < 12 for one in colours())

    assert "nothing has changed" in war.does("ann", "emblem") and not is_drawn((255, 0, 170))
    war.reply("ann", "colour purple\nemblem", files={"logo.png": logo()})
    assert is_drawn((255, 0, 170)) and (0xB2, 0x2D, 0xB2) in colours()
    page = board(war, "armies.html")
    assert kept(war)[0] in page and "colour-b22db2" in page
    war.does("ref", "as Rust Host: remove emblem")
    assert kept(war) == [] and not is_drawn((255, 0, 170))
