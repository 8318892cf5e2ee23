"""What saving from the editor writes, and what it refuses."""

import json

import pytest

from gateway.starters.files import starter_text
from tests.support.club import CAMPAIGNS
from tests.support.setup_pages import Organiser

FORD = (CAMPAIGNS / "ford.toml").read_text()


@pytest.fixture(scope="module")
def organiser(tmp_path_factory):
    with Organiser(tmp_path_factory.mktemp("setup")) as running:
        yield running.begin()


class Editor:
    """Sends what the page's scripts would."""

    def __init__(self, organiser, text):
        self.client, self.path = organiser.client, organiser.home / "ford.toml"
        self.path.write_text(text)
        self.page = organiser.open("/campaigns/ford/map/edit").page.select_one("#editor")
        self.given = json.loads(self.page["data-given"])
        self.draft = self.given["draft"]

    def save(self):
        fields = {"draft": json.dumps(self.draft), "version": self.given["version"], "csrf": self.page["data-csrf"]}
        return self.client.post("/campaigns/ford/map/edit/save", data=fields)

    def saved(self):
        assert self.save().json()["next"] == "/campaigns/ford/map"
        return self.path.read_text()


@pytest.mark.parametrize("name", ["ford", "marches", "reach", "vale", "system"])
def test_a_map_that_is_saved_unchanged_leaves_its_file_as_it_was(organiser, name):
    text = FORD if name == "ford" else starter_text(name)
    assert Editor(organiser, text).saved() == text


def test_a_renamed_node_keeps_its_comment_rules_and_links(organiser):
    text = FORD.replace('name = "Road to Ruin"\n', 'name = "Road to Ruin"  # boggy\nenter_ap = 5\n')
    editor = Editor(organiser, text)
    editor.draft["nodes"][3]["name"] = "Ruin"
    assert editor.saved() == text.replace("Road to Ruin", "Ruin")


def test_a_board_can_be_begun_and_loses_starts_that_are_off_it(organiser):
    twins = (CAMPAIGNS / "twins.toml").read_text()
    assert Editor(organiser, twins.replace('"E2"', '"E2", "Z9"')).saved() == twins
    editor = Editor(organiser, twins[: twins.index("[board]")])
    editor.draft["board"] = {"rows": ["a.", ".."], "planets": {"a": "Aster", "b": "Unpainted"}, "starts": ["B1"]}
    assert editor.saved().endswith('[board]\nrows = """\na .\n. .\n"""\nplanets = { a = "Aster" }\nstarts = ["B1"]\n')


def test_nothing_is_saved_over_a_map_that_has_changed_meanwhile(organiser):
    editor = Editor(organiser, FORD)
    editor.draft["nodes"][0]["name"] = "Karst"
    editor.path.write_text(FORD.replace("Oris", "Iris"))
    assert (editor.save().status_code, "Karst" in editor.path.read_text()) == (409, False)
    editor.path.write_text(FORD.replace("= 14", "= 9"))
    assert editor.saved() == FORD.replace("= 14", "= 9").replace("Karsk", "Karst")


@pytest.mark.parametrize(("change", "status"), [({"name": "ORIS"}, 422), ({"name": ""}, 422), ({"x": 101}, 400)])
def test_a_draft_that_cannot_be_written_is_refused(organiser, change, status):
    editor = Editor(organiser, FORD)
    editor.draft["nodes"][0] |= change
    assert (editor.save().status_code, editor.path.read_text()) == (status, FORD)


def test_what_the_editor_cannot_show_is_said_before_anything_is_saved(organiser):
    Editor(organiser, 'background = "gone.png"\n' + FORD.replace('["Ford"]', '["Frod"]', 1))
    assert "Karsk to Frod" in organiser.text and "gone.png is missing" in organiser.text
    (organiser.home / "ford.toml").write_text(FORD + 'position = "north"\n')
    assert 'nodes "High Anchor".position' in organiser.open("/campaigns/ford/map/edit").text


def test_c42_a_file_of_the_map_alone_changes_nothing_else_and_is_for_referees(club):
    club.create(top="ends = 2027-06-01").enlist("ann", "Rust Host")
    club.does("ref", "set battle_days to 9")
    before = club.campaign.setup
    files = {"map.toml": ('slug = "ford"\n' + FORD[FORD.index("[[nodes]]") :].replace("Oris", "Iris")).encode()}
    club.reply("ann", "update campaign", files=files)
    assert club.campaign.setup == before
    club.reply("ref", "update campaign", files=files)
    after = club.campaign.setup
    assert [key for key in after.__struct_fields__ if getattr(after, key) != getattr(before, key)] == ["nodes"]
