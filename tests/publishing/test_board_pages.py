"""What the board and the digests tell a reader who knows nothing of the campaign."""

import html
import re

import pytest
from msgspec.structs import force_setattr

from digests.board.pages import SiteLink
from gateway.publishing.board_files import BoardFiles
from gateway.publishing.digests import battle_post
from gateway.publishing.joining import how_to_join
from gateway.storage import editions
from tests.support import hex_table
from tests.support.publishing import digest_of, digest_text
from tests.support.stories import begin, clash, finish, muster

THREAD = """
[[forums]]
kind = "phpbb"
campaign = "cross"
orders = true
url = "https://forum.club.example/"
username = "Fieldpost"
password = "hush"
topic_id = 12
"""

pytestmark = pytest.mark.usefixtures("blank_pictures")


def page(club, name, files=None):
    return (files or BoardFiles(club.app)).get(f"{club.slug}/{name}").content.decode()


def words(club, name):
    main = page(club, name).partition("<main>")[2].partition("</main>")[0]
    return " ".join(html.unescape(re.sub(r"<(/?(td|li|h\d)\b[^>]*|br)>|(<[^>]*>)", _gap, main)).split())


def _gap(tag):
    return "" if tag[3] else " "


def test_a_campaign_in_muster_gives_its_dates_its_room_and_its_contact(club):
    dates = "starts = 2027-02-01T09:00:00\nends = 2027-04-01T09:00:00"
    muster(club, 1, top=f'contact = "Sam, at https://club.example/sam <b>"\n{dates}')
    first = words(club, "index.html")
    assert "play starts Mon 1 Feb 2027, 09:00" in first and "It ends Thu 1 Apr 2027" in first
    assert "There is room for you: 3 places are left. To play, mail «join cross as YOUR ARMY»" in first
    assert 'href="https://club.example/sam"' in page(club, "index.html") and "sam <b>" in first
    assert "Contact: Sam" in (digest := digest_text(club)) and "1 Feb 2027" in digest
    assert "3 places are left" in BoardFiles(club.app).get("index.html").content.decode()


@pytest.mark.parametrize(
    ("armies", "orders", "said"),
    [
        (4, "", "Every starting place is taken."),
        (2, "set open to off", "Joining is by invitation."),
        (2, "start\npause", "No new army can join until it resumes."),
        (2, "start\nend campaign", "It takes no new armies."),
    ],
)
def test_no_one_is_told_of_room_where_there_is_none(club, armies, orders, said):
    muster(club, armies)
    if orders:
        club.does("ref", orders)
    for text in (words(club, "index.html"), digest_text(club), how_to_join(club.app, club.campaign)):
        assert said in text and "room for you" not in text and "join cross" not in text


def test_a_forum_member_is_sent_to_the_thread(make_club):
    muster(club := make_club(THREAD), 1)
    assert "post «join cross as YOUR ARMY» in the campaign's forum thread" in words(club, "index.html")
    assert 'href="https://forum.club.example/viewtopic.php?t=12"' in page(club, "index.html")
    assert "post «join cross as YOUR ARMY» here." in how_to_join(club.app, club.campaign, in_thread=True)
    force_setattr(club.app.settings, "address", "")
    assert "forum thread." in (first := words(club, "index.html")) and "mail" not in first.lower()


@pytest.mark.parametrize("file", ["ford", "twins", "cup"])
def test_no_tab_of_a_new_campaign_is_silent(club, file):
    club.create(file)
    tabs = re.findall(r'<a href="(\w+\.html)"', page(club, "index.html").partition("</nav>")[0])
    assert ("turns.html" in tabs, "map.html" in tabs) == (file == "twins", file != "cup")
    expected = {"armies": "No army has", "battles": "No two armies", "digests": "No digest has", "dice": "No die has"}
    for tab in tabs:
        assert expected.get(tab.removesuffix(".html"), ".") in words(club, tab), tab


def test_a_hex_campaign_is_told_turn_by_turn_with_its_losses(club):
    table = hex_table.battle(club)
    assert "Battle 1 will decide it" in words(club, "turns.html") and "Fields 1,000 points" in words(
        club, "battle-1.html"
    )
    table.settle("win", amber=200, bronze=600)
    club.wait(hours=1)
    table.orders()
    for text in (digest_text(club), words(club, "turns.html")):
        turns = dict(re.findall(r"Turn (\d)(.*?)(?=Turn \d|$)", " ".join(text.split())))
        assert "Amber claimed C2" in turns["1"] and "Bronze claimed D2," in turns["1"] and "lost" not in turns["1"]
        assert "Amber took D2 from Bronze" in turns["2"] and "claimed" not in turns["2"]
        assert "Points lost: Amber 200; Bronze 600." in turns["2"] and "landed" not in turns["2"]
    assert "D2 is on Ridge" in (battle := words(club, "battle-1.html")) and "Fielded 1,000 points" in battle
    assert re.search(
        r"D2 Ridge Held by Amber, with 800 points\. Next to C2, C3, D3, E2 and E3", words(club, "map.html")
    )


def test_a_turn_that_spans_two_digests_keeps_its_number(club):
    table = hex_table.battle(club)
    club.wait(days=7)
    table.settle("loss", amber=300, bronze=100)
    club.wait(hours=1)
    table.orders()
    digest = digest_text(club)
    assert "Turn 2, continued" in digest and "Turn 1" not in digest and "Amber 300; Bronze 100" in digest


def test_a_battle_has_its_forces_mission_and_ground_on_its_page_and_in_its_post(make_club):
    club = make_club('[board]\nurl = "https://club.example/war"')
    clash(club, more='[kinds.ground]\ntext = "Knee-deep mud."')
    club.does("ann", "create force Reserve\nHQ: Idler, 100\nTroops: Sleepers, 100\nTroops: Cooks, 100\nend")
    mission = club.campaign.battles[1].mission
    club.does("bo", "I lost")
    club.does("ann", "rename force Spear to Lance")
    told = words(club, "battle-1.html")
    assert all(part in told for part in ("Lance", "Veil", "Rivet Guard", mission.text, "Knee-deep mud."))
    assert "Reserve" not in told and "Spear" not in told
    post = str(battle_post(club.app, 1, 1).document)
    assert "with Lance" in post and "Knee-deep mud." in post and "war/cross/battle-1.html" in post
    assert 'href="battle-1.html"' in page(club, "battles.html")
    assert b"https://club.example/war/cross/battle-1.html" in digest_of(club, "smf")["cross-1-smf.txt"]


def test_a_tournaments_battle_shows_the_rosters(club):
    club.create("cup")
    club.does("ann", "join cup as Rust Host\ncreate force Spear\nHQ: Gear Baron, 400\nend")
    club.does("bo", "join cup as Pale Court")
    club.does("ref", "start")
    assert "Gear Baron" in (told := words(club, "battle-1.html")) and "No roster is on file" in told


def test_each_nodes_neighbours_are_listed_from_both_ends(club):
    begin(club)
    for node in club.campaign.setup.nodes:
        for one, other in (pair for link in node.links for pair in ((node.name, link), (link, node.name))):
            card = page(club, "map.html").partition(f"<h3>{one} <")[2].partition("</section>")[0]
            assert f">{other}</a>" in card.partition("Next to")[2]


def test_a_rollback_is_announced_and_what_it_voided_is_neither_headlined_nor_charted(club):
    clash(club)
    club.wait(days=7)
    sound = club.campaign.last_entry
    club.does("bo", "I lost")
    club.wait(days=7)
    club.mail()
    with club.app.database.reading() as connection:
        voided = editions.latest(connection, 1)
    chart = voided.pictures["cross-2-scores.png"]
    assert voided.headline in words(club, "index.html") and chart in page(club, "index.html")

    club.does("ref", f"rollback to {sound}\nyes")
    assert "The campaign was rolled back" in words(club, "index.html") and "Void: battle 1" in words(club, "index.html")
    assert chart not in page(club, "index.html") and "timelapse" not in page(club, "index.html")
    assert not [name for name in ("index.html", "digests.html", "feed.xml") if voided.headline in page(club, name)]
    assert "no longer count" in words(club, "digest-2.html") and "no longer count" not in words(club, "digest-1.html")

    club.does("ref", "resume")
    club.wait(days=7)
    club.mail()
    with club.app.database.reading() as connection:
        after = editions.latest(connection, 1).edition
    assert after.chart.labels == ("Week 1", "Week 3") and all(line.movement.gain >= 0 for line in after.table)
    assert re.findall(r'rel="(\w+)" href="digest-(\d)', page(club, "digest-2.html"))[:2] == [
        ("prev", "1"),
        ("next", "3"),
    ]
    assert 'rel="prev"' not in page(club, "digest-1.html") and 'rel="next"' not in page(club, "digest-3.html")


def test_the_page_of_a_battle_that_was_voided_says_so(club):
    begin(club)
    sound = club.campaign.last_entry
    club.does("bo", "move Veil to Cross")
    club.does("ann", "move Spear to Cross")
    club.does("ref", f"rollback to {sound}\nyes")
    assert "Battle 1 does not count" in words(club, "battle-1.html")


def test_a_final_edition_invites_no_more_results(club):
    clash(club)
    finish(club)
    for text in (digest_text(club), words(club, "index.html"), words(club, "digests.html")):
        assert not re.search("can be reported|are due|room for you|end of each Sunday| left:", text)
    assert "Play was brought to a close." in digest_text(club)


def test_one_file_follows_the_present_state_and_takes_a_sites_links(club):
    begin(club)
    files = BoardFiles(club.app)
    assert "at Cross" not in page(club, "armies.html", files)
    club.does("ann", "move Spear to Cross")
    assert "at Cross" in page(club, "armies.html", files)
    linked = files.get("cross/rules.html", [SiteLink("Sign in", "/sign-in")])
    assert b'<a href="/sign-in">Sign in</a>' in linked.content and linked.media_type.startswith("text/html")
    missing = ("cross/record.json", "cross/digest-1.html", "other/index.html", "../fieldpost.db", "pictures/x.png", "")
    assert [files.get(path) for path in missing] == [None] * len(missing)
