import re
from urllib.parse import parse_qs, urlsplit

import msgspec
import pytest
from click.testing import CliRunner

from digests.pictures.scenes import NodeScene
from engine.core.dice import hash_of
from gateway.channels.mail.keys import KEY
from gateway.cli import cli
from gateway.errors import UserError
from gateway.publishing import pictures
from gateway.publishing.files import preview_map
from gateway.publishing.worker import run_next_job
from gateway.starters.files import starter_text
from gateway.storage import jobs
from gateway.storage.records import PublicRecord
from parser.campaigns import read_campaign
from tests.support.bbcode import visible_text
from tests.support.publishing import digest_of, digest_text, files_of, html_of, open_war, orders_in


def test_on_sunday_night_everyone_gets_the_digest_and_the_referee_a_post(club, drawn):
    open_war(club, top='forum = "smf"').mail()
    drawn.clear()  # the start mail's map
    club.does("cy", "follow ford")
    club.does("bo", "I lost")
    club.wait(days=7)

    digests = club.mail(subject="week 1: Rust Host defeats Pale Court at Ford")
    assert sorted(mail.to.partition("@")[0] for mail in digests) == ["ann", "bo", "cy", "ref"]
    assert sum(isinstance(subject, NodeScene) for subject in drawn) == 1
    for mail in digests:
        assert "Rust Host beat Pale Court at Ford" in mail
        assert 'src="cid:ford-1-map.png"' in html_of(mail)
        assert files_of(mail)["ford-1-map.png"].startswith(b"\x89PNG")
        assert mail.message["List-Unsubscribe"]
        assert not KEY.search(mail.text + html_of(mail) + str(mail.message.items()))

    [post] = club.mail(subject="For your forum")
    files = files_of(post)
    assert post.to == "ref@club.example"
    assert files == digest_of(club, "smf")
    assert b"attached as ford-1-map.png" in digest_of(club, "mybb")["ford-1-mybb.txt"]
    assert b"]ford-1-map.png[/attachment]" in digest_of(club, "phpbb")["ford-1-phpbb.txt"]
    assert "Rust Host beat Pale Court at Ford" in visible_text(files["ford-1-smf.txt"].decode(), "smf")
    assert files["ford-1-smf.txt"].decode().replace("\u00a0", " ") in post.text.replace("\r", "")


def test_what_players_wrote_is_literal_and_never_runnable_in_any_part(club):
    open_war(club, top='forum = "phpbb"', first="approve", second="<b>@everyone [b]")
    club.does("ann", "story resign\nIt began.\n\n<script>x</script>\nresign\nI won\nend")
    club.does("bo", "I lost")
    club.wait(days=7)

    digest, post = club.mail("ref")[-2:]
    assert "«resign»" in digest
    assert "&lt;script&gt;" in html_of(digest) and "<b>@everyone" not in html_of(digest)
    assert orders_in(digest.exact_text, "plain") == orders_in(html_of(digest), "html") == []
    assert orders_in(post.exact_text, "plain") == []
    assert files_of(post)["ford-1-phpbb.txt"] == digest_of(club, "phpbb")["ford-1-phpbb.txt"]


@pytest.mark.parametrize("engine", ["smf", "phpbb", "mybb", "xenforo"])
def test_a_whole_digest_with_awkward_names_is_well_formed_on_each_engine(make_club, monkeypatch, engine):
    monkeypatch.setattr(pictures, "draw", lambda subject, _: repr(subject).encode())
    club = make_club('[board]\nurl = "https://club.example"', drawing=True)
    first, second = "[/nobbc][x] 100%s :) {{ 7*7 }}", "<i>&amp; @everyone $5 (8) [/code]"
    open_war(club, first=first, second=second).does("bo", "I lost\nstory [b]\n[/quote] 8-)\nend")
    club.does("ref", "end campaign\nfinish")

    post = digest_of(club, engine)[f"ford-1-{engine}.txt"].decode()
    shown = visible_text(post, engine)
    assert f"{first} beat {second} at Ford." in shown and "[/quote] 8-)" in shown
    assert post.count("[img]https://club.example/pictures/") == 2  # the map and the winner's honour


def test_the_unsubscribe_header_stops_the_digest(club):
    open_war(club).does("cy", "follow ford")
    club.wait(days=7)
    link = urlsplit(club.mail("cy", "week 1")[0].message["List-Unsubscribe"].strip("<>"))
    club.write("cy", "", subject=parse_qs(link.query)["subject"][0], headers={"To": link.path})
    club.wait(days=7)
    assert club.mail("ann", "week 2") and not club.mail("cy", "week 2")


def test_long_stories_are_cut_in_the_html_and_whole_in_the_text_and_the_posts(club):
    open_war(club)
    for number in range(6):
        club.does(
            "ann", f"story Tale {number}\n" + "The & road & wound & ever & higher.\n" * 500 + f"Finis {number}\nend"
        )
    club.wait(days=7)

    digest = club.mail("bo")[-1]
    assert len(html_of(digest).encode()) < 90_000 and "cut short" in html_of(digest)
    assert all(f"Tale {number}" in html_of(digest) and f"Finis {number}" in digest for number in range(6))
    posts = [post.decode() for name, post in digest_of(club, "smf").items() if name.endswith(".txt")]
    assert len(posts) > 5 and max(map(len, posts)) <= 20_000 and "Finis 5" in "".join(posts)


def test_the_final_edition_crowns_the_winner_and_reveals_the_dice(club):
    open_war(club)
    club.does("bo", "I lost")
    assert "came from this secret" not in digest_text(club)
    club.does("ref", "end campaign\nfinish")

    final = club.mail("bo", "final edition: The crown goes to Rust Host")[0]
    record = msgspec.json.decode(files_of(final)["record.json"], type=PublicRecord)
    assert hash_of(record.secret) == club.campaign.secret_hash and record.secret in final
    assert "Campaign Winner: Rust Host (new)" in final
    assert 'src="cid:honour-campaign_winner.png"' in html_of(final) and "honour-campaign_winner.png" in files_of(final)
    assert "record.json" in digest_of(club)


def test_a_past_edition_comes_back_as_it_was_whatever_has_changed(club):
    open_war(club).wait(days=7)
    first = digest_of(club, "html")
    club.does("bo", "I lost")
    (club.home / "templates/common/digest").mkdir(parents=True)
    (club.home / "templates/common/digest/edition.html").write_text("<h1>Ours</h1><h2>{{ headline }}!</h2>")
    club.wait(days=7)

    assert digest_text(club).startswith("=== Ours ===")
    assert digest_of(club, "html", edition=1) == first
    with pytest.raises(UserError, match=r"no edition 3\. Its last is 2"):
        digest_of(club, edition=3)


def test_a_broken_override_is_reported_and_the_built_in_digest_goes_out(club):
    (club.home / "templates/common/digest").mkdir(parents=True)
    (club.home / "templates/common/digest/edition.html").write_text("{{ no_such_thing }}")
    open_war(club).wait(days=7)

    assert "The standings" in club.mail("ann", "week 1")[0]
    assert "digest/edition.html" in club.mail("ref", "template")[0]


def test_map_by_mail_marks_the_senders_forces_and_is_drawn_once(club, drawn):
    open_war(club).mail()
    drawn.clear()  # the start mail's map
    club.does("ann", "map")
    club.does("ann", "map")

    first, second = club.mail("ann", "The map")
    assert [scene.highlight for scene in drawn] == ["Rust Host"]
    assert files_of(first) == files_of(second) and 'src="cid:ford-map.png"' in html_of(first)


def test_the_cache_of_pictures_is_bounded(club, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_CACHED", 2)
    for honour in ("victor", "veteran", "storyteller"):
        pictures.PictureCache(club.home / "cache", pictures.Style()).png(honour)
    assert len(list((club.home / "cache").iterdir())) == 2


def test_a_digest_and_a_battle_can_be_asked_for_as_posts(club):
    open_war(club)
    club.does("ann", "digest mybb\npost battle 1 markdown")
    pairing, week = (files_of(mail) for mail in club.mail("ann", "For your forum"))
    assert "week 1 so far" in visible_text(week["ford-1-mybb.txt"].decode(), "mybb")
    assert b"**Rust Host** attacks **Pale Court** at Ford" in pairing["ford-battle-1-markdown.md"]

    club.does("bo", "I lost\npost battle 1")
    assert "Rust Host beat Pale Court at Ford" in club.mail("bo", "For your forum")[0]
    club.does("ref", "rollback to 5")
    club.does("bo", "post battle 1")
    assert "voided battle 1" in club.mail("bo", "no post")[0]


def test_an_edition_waits_for_the_one_before_it_that_another_process_is_drawing(club):
    open_war(club).wait(days=14)
    with club.app.database.writing() as connection:
        jobs.lease(connection, club.now)
    assert club.mail(subject="week") == []

    club.wait(minutes=11)
    assert [re.search(r"week \d", mail.subject)[0] for mail in club.mail("ann", "week")] == ["week 1", "week 2"]


def test_a_fault_in_drawing_is_reported_and_loses_no_edition(club, monkeypatch):
    open_war(club).wait(days=7)
    club.does("ann", "map")
    with monkeypatch.context() as broken:
        broken.setattr(pictures, "draw", lambda *_: 1 / 0)
        assert club.mail("ref", "could not be made") and club.mail("ann", "could not be drawn")
        assert not run_next_job(club.app)

    club.wait(minutes=11)
    assert len(club.mail("ann", "week 1")) == 1


def test_the_commands_write_a_digest_a_post_and_a_timelapse(club):
    open_war(club).wait(days=13, hours=16)
    club.mail()

    def fieldpost(*words):
        return CliRunner().invoke(cli, ["--home", str(club.home), *words, "--out", str(club.home / "out")]).exit_code

    assert fieldpost("digest", "ford", "--format", "smf") == fieldpost("post", "ford", "1") == 0
    assert fieldpost("timelapse", "ford") == 0
    assert (fieldpost("digest", "ford", "--format", "rtf"), fieldpost("post", "ford", "9")) == (2, 1)
    sizes = {path.name: path.stat().st_size for path in (club.home / "out").iterdir()}
    assert sizes.keys() >= {"ford-2-smf.txt", "ford-battle-1-text.txt", "ford-timelapse.gif"}
    assert sizes["ford-2-map.png"] <= 128_000 and sizes["ford-2-map.png"] + sizes["ford-2-scores.png"] <= 192_000


@pytest.mark.parametrize(("starter", "has_map"), [("vale", True), ("system", True), ("cup", False)])
def test_a_campaign_files_map_is_drawn_before_anyone_joins(tmp_path, starter, has_map):
    out = tmp_path / "map.png"
    picture = preview_map(read_campaign(starter_text(starter).encode(), starter), out, None)
    assert (picture == out) == out.exists() == has_map


def test_checking_a_campaign_file_draws_with_the_homes_font(tmp_path, monkeypatch):
    fonts = []
    monkeypatch.setattr("gateway.publishing.files.draw", lambda _, style: fonts.append(style.font) or b"")
    (tmp_path / "vale.toml").write_text(starter_text("vale"), encoding="utf-8")
    check = ["--home", str(tmp_path), "campaign", "check", str(tmp_path / "vale.toml")]

    CliRunner().invoke(cli, check)
    (tmp_path / "fieldpost.toml").write_text('address = "orders@club.example"\nfont = "runes.ttf"')
    CliRunner().invoke(cli, check)
    assert fonts == [None, str(tmp_path / "runes.ttf")]
