"""A campaign's pages, from its starter to a change while it runs."""

import json
from datetime import UTC, date, datetime, timedelta

import pytest

from parser.address_lists import read_addresses
from tests.support.club import CAMPAIGNS
from tests.support.processes import fieldpost
from tests.support.setup_pages import ADDRESS


def text_of(organiser):
    return (organiser.home / "ford.toml").read_text()


@pytest.mark.parametrize("starter", ["reach", "system", "cup"])
def test_every_field_is_explained_and_saving_untouched_changes_nothing(organiser, starter):
    before = text_of(organiser.rehearse(starter))
    assert all(field.get("aria-describedby") for field in organiser.page.select(".fields :is(input, select, textarea)"))
    assert organiser.press("Save").response.status_code == 200
    assert text_of(organiser) == before


def test_all_mistakes_stand_beside_their_fields_at_once_and_all_that_was_typed_is_kept(organiser):
    before = text_of(organiser.rehearse())
    wrong = {
        "slug": "The Ford",
        "referees": "Sam",
        "timezone": "UK",
        "starts": "2020-01-01",
        "ends": "next May",
        "settings-costs-move": "two",
        "settings-battle_days": "0",
        "settings-min_battle_points": "5,000",
        "settings-requirement": "HQ",
        "missions-2-name": "",
        "missions-5-max_points": "10",
    }
    typed = wrong | {"description": "Two lines,\nwith “quotes” & <b>.", "contact": "Ask Sam"}
    organiser.press("Save", typed | {"remove": "0"})
    assert set(organiser.errors) == set(wrong)
    assert '"Europe/London"' in organiser.errors["timezone"]
    assert "“Largest battle”" in organiser.errors["settings-min_battle_points"]
    assert (typed | {"remove": ["0"]}).items() <= organiser.values().items()
    assert text_of(organiser) == before


def test_what_is_typed_is_written_to_the_file_and_its_comments_stay(organiser):
    comments = [line.partition("#")[2] for line in text_of(organiser.rehearse()).splitlines()]
    typed = {"ends": "2099-03-28", "settings-costs-move": "3", "settings-max_ap": "", "settings-force_points": "2,000"}
    organiser.press("Add a mission", typed | {"open": "", "settings-requirement": "Lord = 1", "remove": ["1", "2"]})
    organiser.press("Save", {"missions-6-name": "Hold the Ford", "missions-6-text": 'Say "no".'})
    file = organiser.file("ford.toml")
    assert (file["ends"], file["open"], file["settings"]["force_points"]) == (date(2099, 3, 28), False, 2000)
    assert (file["settings"]["costs"], file["settings"]["requirement"]) == ({"move": 3}, {"Lord": 1})
    assert "max_ap" not in file["settings"]
    assert len(file["missions"]) == 5 and file["missions"][-1] == {"name": "Hold the Ford", "text": 'Say "no".'}
    assert [comment for comment in comments if comment not in text_of(organiser)] == [" AP beyond this are lost"]


def test_the_command_lists_a_missing_picture_with_the_other_mistakes(tmp_path):
    text = (CAMPAIGNS / "ford.toml").read_text().replace("Europe/London", "UK").replace('["Ford"]', '["Frod"]', 1)
    (tmp_path / "war.toml").write_text(f'background = "absent.png"\n{text}')
    status, _, err = fieldpost(tmp_path, "campaign", "check", tmp_path / "war.toml")
    assert status == 1
    assert [line.split(": ")[1] for line in err.splitlines()] == ["timezone", 'nodes "Karsk".links', "background"]


def test_a_number_in_quotes_is_mended_by_saving_the_form(organiser):
    good = text_of(organiser.rehearse())
    (organiser.home / "ford.toml").write_text(good.replace("start_ap = 50", 'start_ap = "50"'))
    assert list(organiser.open("/campaigns/ford").errors) == ["settings-start_ap"]
    assert not organiser.press("Save").errors and organiser.file("ford.toml")["settings"]["start_ap"] == 50


def test_looking_at_a_campaign_fires_none_of_its_deadlines(organiser):
    first_day = datetime.now(UTC).date() - timedelta(days=1)
    (organiser.home / "ford.toml").write_text(f"starts = {first_day}\n{text_of(organiser.rehearse('cup'))}")
    fieldpost(
        organiser.home, "--now", first_day - timedelta(days=2), "campaign", "create", organiser.home / "ford.toml"
    )
    before = fieldpost(organiser.home, "log", "ford").out
    organiser.open("/campaigns/ford").open("/campaigns/ford/changes")
    assert fieldpost(organiser.home, "log", "ford").out == before


def test_a_file_too_broken_for_fields_is_mended_as_text_but_never_over_a_newer_one(organiser):
    good = text_of(organiser.rehearse())
    (organiser.home / "ford.toml").write_text(good.replace('"ford"', "“ford”").replace("Europe/London", "BST"))
    assert "2 mistakes" in organiser.open("/campaigns/ford").text
    (organiser.home / "ford.toml").write_text(good + "# Mine.\n")
    assert "changed elsewhere" in organiser.press("Check and save", {"text": good}).text
    assert "# Mine." in text_of(organiser)
    assert organiser.press("Check and save").values()["timezone"] == "Europe/London"


def test_a_created_campaign_changes_only_after_a_preview_and_orders_can_be_copied_back(organiser):
    def rules():
        return fieldpost(organiser.home, "campaign", "update", "--preview", organiser.home / "ford.toml").out

    organiser.rehearse().create().open("/campaigns/ford").press("Save", {"settings-battle_days": "21", "slug": "other"})
    assert "21" in organiser.text and "Would update ford: settings" in rules()
    assert "just as its file says" in organiser.press("Change the campaign").text
    fieldpost(organiser.home, "order", "--as", "sam@club.example", "set costs.move to 5\nset ends to 28 March")
    organiser.open("/campaigns/ford").follow("See the differences").press("Keep the campaign")
    assert (organiser.values()["settings-costs-move"], organiser.values()["ends"][4:]) == ("5", "-03-28")
    assert "nothing had changed" in rules() and "# THE MAP" in text_of(organiser)


@pytest.mark.parametrize("name", ["lantern", "marches"])
def test_a_campaign_whose_file_is_elsewhere_gets_one_that_says_the_same(organiser, name):
    organiser.begin().press("Skip the mailbox")
    fieldpost(organiser.home, "campaign", "create", CAMPAIGNS / f"{name}.toml")
    organiser.open("/").press("Open")
    assert "has been created" in organiser.text and not organiser.errors


def test_invitations_go_once_to_each_address_and_a_refusal_is_shown(organiser, provider):
    organiser.rehearse().open("/mailbox").press("Next", {"address": ADDRESS}).press("Next")
    organiser.press("Save and check", provider.fields | {"imap-password": "secret"}).wait()
    provider.refuse("550 5.1.1 No such user", recipient="gone@players.example")
    pasted = f"Ann <Ann@players.example>; o'brien@players.example\ncy@players,example\ngone@players.example {ADDRESS}"
    review = organiser.open("/campaigns/ford/invite").press("check the list", {"people": pasted}).page
    assert "cy@players" in organiser.page.select_one(".notice.bad").text
    assert fieldpost(organiser.home, "show", "ford").status == 1
    for _ in range(2):
        organiser.page = review
        organiser.press("Create the campaign").wait()
    invited = sorted(mail.message["To"] for mail in provider.messages if "players" in mail.message["To"])
    assert invited == ["ann@players.example", "o'brien@players.example"]
    assert "No such user" in organiser.page.select_one(".fault").text
    assert json.loads(fieldpost(organiser.home, "show", "ford", "--json").out)["status"] == "muster"
    organiser.follow("Invite more").press("check the list", {"people": "ann@players.example, di@players.example"})
    assert organiser.values()["address"] == ["di@players.example"]


@pytest.mark.parametrize(
    ("pasted", "unread"),
    [
        ('"Ash, Ann" <ann@a.example>, Bo <BO@b.example>', []),
        ("Ann Ash (ann@a.example); 'bo@b.example';", []),
        ("Name\tMail\r\nAnn\tann@a.example\r\nBo\tbo@b.example\r\n", ["Name\tMail"]),
        ("1. ann@a.example.\n- mailto:bo@b.example\n• \u202aann@a.example\u202c", []),
        ("ann@a.example and bo@b.example, cy@c, zoë@d.example", ["cy@c", "zoë@d.example"]),
        (
            "ann@a.example bo@b.example\ncy @c.example\ndi@d.exampleed@e.example",
            ["cy @c.example", "di@d.exampleed@e.example"],
        ),
    ],
)
def test_addresses_are_read_as_people_paste_them_and_the_rest_is_named(pasted, unread):
    assert read_addresses(pasted) == (["ann@a.example", "bo@b.example"], unread)
