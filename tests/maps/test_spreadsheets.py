"""`campaign new --from`: a map from a spreadsheet, as people save them."""

import zipfile
from io import BytesIO

import pytest
from click.testing import CliRunner
from openpyxl import Workbook

from gateway.cli import cli
from parser.campaigns import read_campaign
from parser.spreadsheets.nodes import read_node_sheet
from parser.toml_files import FileMistake

PLAIN = 'name,kind,links\nKarsk,city,"Ford, Salt and Ash"\nØris,city,Ford\nFord,ground,\nSalt and Ash,spaceport,\n'
NODES = [
    ("Karsk", "city", ("Ford", "Salt and Ash")),
    ("Øris", "city", ("Ford",)),
    ("Ford", "ground", ()),
    ("Salt and Ash", "spaceport", ()),
]


def workbook(*rows):
    book, file = Workbook(), BytesIO()
    book.active.append(["Read me first"])
    sheet = book.create_sheet("Map")
    for row in rows:
        sheet.append(row)
    book.save(file)
    return file.getvalue()


SAVED = {
    "plain": PLAIN.encode(),
    "Excel in Germany": ("sep=;\r\n" + PLAIN.replace(",", ";").replace("\n", "\r\n")).encode("cp1252"),
    "Unicode text": PLAIN.replace(",", "\t").replace("\t ", " & ").encode("utf-16"),
    "typed without quotes": PLAIN.replace('"', "").replace(",", ", ").replace("\n", "\r").encode("utf-8-sig"),
    "a title and other headings": (
        "Our map,,,\n,,,\nLinks (both ways),Notes,Type,Node name\n"
        '"ford\nsalt and ash",capital,CITY,Karsk\nFord.,,Cities,Øris\n,,,\n-,,,Ford\nnone,,Space Port, Salt  and Ash \n'
    ).encode(),
    "a workbook with a link to a column": workbook(
        [],
        [None, "Name", "Kind", "Link 1", "Link 2"],
        *([None, name, kind, *links] for name, kind, links in NODES),
        [None, "Total", 4],
    ),
}


@pytest.mark.parametrize("content", SAVED.values(), ids=SAVED)
def test_one_map_however_it_was_saved(content):
    sheet = read_node_sheet(content, "map")
    assert ([(node.name, node.kind, node.links) for node in sheet.nodes], sheet.mistakes) == (NODES, [])


def test_numbers_can_be_names():
    sheet = read_node_sheet(workbook(["name", "kind", "links"], [1, "city", 2.0], [2.0, "city", "1"]), "map")
    assert [(node.name, node.links) for node in sheet.nodes] == [("1", ("2",)), ("2", ("1",))]


def test_every_mistake_is_told_once_with_its_row():
    text = (
        "Map\n\nname;kind;links;vp\nKarsk;citty;Frod\n;city;Ford\nFord;;Ford;lots\nford;;\nIsle;;\nWick;;Ford;1;Isle\n"
    )
    told = [(one.key, one.problem.split(".")[0]) for one in read_node_sheet(text.encode(), "map").mistakes]
    assert told == [
        ("row 4 (Karsk), kind", 'there is no kind named "citty"'),
        ("row 4 (Karsk), links", 'there is no node named "Frod"'),
        ("row 5, name", "it is empty"),
        ("row 6 (Ford), vp", '"lots" is not a number'),
        ("row 6 (Ford), links", "a node cannot link to itself"),
        ("row 7 (ford), name", 'the name "ford" is a duplicate; case and accents do not count'),
        ("row 8 (Isle), links", 'it is unreachable from "Karsk"'),
        ("row 9 (Wick)", "it has more cells than there are headings"),
        ("kind", "there are too few starting nodes"),
    ]


def swollen():
    file = BytesIO(SAVED["a workbook with a link to a column"])
    with zipfile.ZipFile(file, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", bytes(21 << 20))
    return file.getvalue()


@pytest.mark.parametrize(
    ("content", "problem"),
    [
        (lambda: b"", "No row of headings"),
        (lambda: b"name,kind\nKarsk,city", "no column headed links"),
        (lambda: b"name,kind,links\n", "nothing below the headings"),
        (lambda: b"\xd0\xcf\x11\xe0 an old XLS", "save a copy as XLSX or CSV"),
        (lambda: workbook(["name"])[:900], "damaged"),
        (swollen, "too large"),
    ],
)
def test_a_file_with_no_map_in_it_is_refused_with_the_fix(content, problem):
    with pytest.raises(FileMistake, match=problem):
        read_node_sheet(content(), "map")


def test_the_command_writes_a_file_that_passes_its_check_or_else_nothing(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    sheet, written = tmp_path / "The Salt War.csv", tmp_path / "the-salt-war.toml"
    sheet.write_text(PLAIN + "Mirk,Forest,Frod\n")
    assert "row 6 (Mirk), links" in str(CliRunner().invoke(cli, ["campaign", "new", "--from", sheet.name]).exception)
    assert not written.exists()
    sheet.write_text(PLAIN + "Mirk,Forest,Ford\n")
    assert "Kinds of your own: forest" in CliRunner().invoke(cli, ["campaign", "new", "--from", sheet.name]).stdout
    setup = read_campaign(written.read_bytes(), written.name)
    assert (setup.name, len(setup.nodes), setup.places[-1].kind) == ("The Salt War", 5, "forest")
    assert "# THE MAP" in written.read_text() and "Cinder" not in written.read_text()
