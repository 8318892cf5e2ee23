import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from jinja2 import Environment, StrictUndefined

from engine.core.units import Unit
from parser.rosters.model import ListBudget, ListLimits, UnreadableList
from parser.rosters.reader import read_roster, read_within

ROOT = Path(__file__).parents[2]
WORDING = Environment(undefined=StrictUndefined).from_string((ROOT / "templates/common/lists.txt").read_text())

XML = b"""<?xml version="1.0" encoding="UTF-8"?>
<roster xmlns="http://www.battlescribe.net/schema/rosterSchema">
<costs><cost name=" Points" value="150.0"/><cost name="Cabal Points" value="4"/></costs>
<costLimits><costLimit name="pts" value="2000"/></costLimits>
<forces><force><selections>
  <selection name="Battle Size"><costs><cost name="pts" value="0"/></costs></selection>
  <selection name="Gear Baron" type="upgrade">
    <rules><rule name="Oiled"><description>May reroll.</description></rule></rules>
    <costs><cost name="pts" value="90.0"/><cost name=" PL" value="5"/></costs>
    <categories><category name="Rustkin" primary="false"/><category name="HQ:" primary="true"/></categories>
  </selection></selections>
  <forces><force><selections><selection name="Scrap Mob"><selections>
    <selection name="Scrapper" number="10"><costs><cost name="Point(s)" value="60"/></costs></selection>
  </selections></selection></selections></force></forces>
</force></forces></roster>"""
BARON = {
    "name": "Gear Baron",
    "costs": [{"name": "pts", "value": 90}],
    "categories": [{"name": "HQ", "primary": True}],
}
MOB = {"name": "Scrap Mob", "selections": [{"name": "Scrapper", "number": 10, "costs": [{"name": "pts", "value": 60}]}]}
FORCES = [{"selections": [BARON], "forces": [{"selections": [MOB]}]}]
JSON = json.dumps({"roster": {"costs": [{"name": "pts", "value": 150}], "forces": FORCES}}).encode()


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


@pytest.mark.parametrize(
    "content",
    [XML, JSON, XML.decode(), XML.decode().encode("utf-16"), zipped({"a.ros": XML, "notes.txt": "hello"})],
    ids=["ros", "json", "pasted", "utf-16", "rosz"],
)
def test_a_unit_costs_its_own_points_plus_its_descendants_in_forces_that_nest(content):
    army = read_roster(content)
    assert army.units == [Unit("Gear Baron", "HQ", 90), Unit("Scrap Mob", "", 60, "10x Scrapper")]
    assert army.stated_points == 150


REFUSED = [
    ("no_units", b""),
    ("no_units", b"<roster/>"),
    ("no_points", b"HQ: Boss, hammer"),
    ("row_without_points", b"Unit;Points\nBoss;lots"),
    ("row_without_name", b"Unit;Role;Points\n;HQ;90"),
    ("other_file", b"%PDF-1.7 Gear Baron, 90"),
    ("other_file", zipped({"[Content_Types].xml": "<a/>"})),
    ("not_a_roster", b"<!DOCTYPE html><html></html>"),
    ("not_a_roster", b'{"units": []}'),
    ("not_one_list", zipped({"a.ros": XML, "b.ros": XML})),
    ("damaged", XML[:-20]),
    ("damaged", JSON[:-20]),
    ("damaged", zipped({"a.ros": XML})[:-30]),
    ("damaged", zipped({"a.ros": XML}, zipfile.ZIP_BZIP2)),
    ("damaged", XML.replace(b"90.0", b"NaN")),
    ("entities", b'<!DOCTYPE roster [<!ENTITY a "aaaa">]><roster name="&a;"/>'),
    ("too_large", zipped({"a.ros": b" " * (20 * 2**20 + 1)})),
    ("too_deep", b"<roster>" + b"<a>" * 100),
    ("too_deep", b'{"forces":[' * 100_000),
    ("too_deep", b'{"forces":[' * 100 + b"]}" * 100),
    ("too_many_parts", b"<roster>" + b"<a/>" * 400_000),
    ("too_long", b'<roster name="' + b"a" * 2**21 + b'"/>'),
    ("too_long", b"a\n" * 30_000),
    ("too_many_units", b"HQ: Boss, 1\n" * 1001),
]


@pytest.mark.parametrize(("reason", "content"), REFUSED, ids=[reason for reason, _ in REFUSED])
def test_a_bad_file_is_refused_with_a_sentence_for_its_cause(reason, content):
    with pytest.raises(UnreadableList) as refusal:
        read_roster(content)
    assert refusal.value.reason == reason
    assert "".join(WORDING.blocks[reason](WORDING.new_context(refusal.value.facts))).endswith((".", "90"))


def test_every_reason_has_wording_and_all_wording_has_a_test():
    source = "".join(path.read_text() for path in (ROOT / "parser/rosters").glob("*.py"))
    assert (
        set(re.findall(r'UnreadableList\("(\w+)"', source))
        <= set(WORDING.blocks)
        == {name for name, _ in REFUSED} | {"too_much_together"}
    )


@pytest.mark.parametrize(
    ("content", "limits"),
    [
        (lambda n: zipped({f"{n}.ros": XML}), ListLimits(unpacked_bytes=2 * len(XML) + 1)),
        (lambda n: XML + b" " * n, ListLimits(tree_parts=2 * (XML.count(b"<") + XML.count(b"=")))),
        ("HQ: Boss, 9{}\n".format, ListLimits(text_lines=2)),
        ("HQ: Boss, 9{}\n".format, ListLimits(text_bytes=30)),
        ("HQ: Boss, 9{}\n".format, ListLimits(lists=2)),
    ],
    ids=["unpacked", "parts", "lines", "text", "lists"],
)
def test_the_lists_of_one_mail_share_each_limit(content, limits):
    budget = ListBudget(limits)
    for number in 1, 2, 1, 2:
        assert read_within(content(number), budget).units
    with pytest.raises(UnreadableList, match="too_much_together"):
        read_within(content(3), budget)


def test_a_zip_that_understates_its_size_is_not_unpacked_past_it():
    content = zipped({"a.ros": b" " * 100_000}).replace((100_000).to_bytes(4, "little"), (10).to_bytes(4, "little"))
    with pytest.raises(UnreadableList, match="damaged"):
        read_roster(content, ListLimits(unpacked_bytes=1000))


def test_a_units_models_are_the_selections_of_that_type():
    rider = {"name": "Boss", "type": "model", "selections": [{"name": "Steed", "type": "model"}]}
    parts = [rider, {"name": "5 Scrappers", "type": "model", "number": 2}, {"name": "Wrench", "number": 11}]
    units = [BARON | {"type": "model"}, BARON | {"type": "unit", "selections": parts}, BARON]
    army = read_roster(json.dumps({"forces": [{"selections": units}]}))
    assert [unit.models for unit in army.units] == [1, 11, None]
    assert read_roster(XML.replace(b'number="10"', b'number="10" type="model"')).units[1].models == 10
