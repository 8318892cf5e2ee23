"""Changing a person's TOML: the values become what was asked, and every other line stays."""

import copy
import random
import tomllib
from datetime import date

import pytest

from gateway.starters.files import starter_text
from gateway.toml_edits.file import TomlFile
from parser.toml_files import FileMistake

FILE = '''\
# Our campaign.
name = "Ford"  # short
invited = [
  "ann@club.example",  # paid
  "bo@club.example",
]
about = """
[not a heading]
# not a comment"""

# THE RULES

# Agreed in May.
[settings]
costs = { move = 2 }  # cheap
battle_vp.win = 10
# max_ap = 60

[kinds.mine]
vp = 2

# THE MAP

# The capital.
[[nodes]]
name = "Ash"

# By the river.
[[nodes]]
name = "Birch"

# Who plays.
[[factions]]
name = "Navy"

[[factions.deeds]]
name = "Salute"

# The end.
'''


def changed(keys, value):
    file = TomlFile(FILE.encode())
    file.set(keys, value)
    return file.content.decode()


@pytest.mark.parametrize(
    ("keys", "value", "old", "new"),
    [
        ("name", 'The "Ford"', '"Ford"  #', '"The \\"Ford\\""  #'),
        ("starts", date(2030, 1, 2), 'comment"""\n', 'comment"""\nstarts = 2030-01-02\n'),
        ("invited", ["ann@club.example", "cy@club.example"], "bo@", "cy@"),
        (("settings", "costs", "move"), 3, "move = 2", "move = 3"),
        (("settings", "battle_vp", "win"), 9, "win = 10", "win = 9"),
        (("settings", "daily_ap"), 2, "= 60\n", "= 60\ndaily_ap = 2\n"),
        (("kinds", "farm", "vp"), 1, "vp = 2\n", "vp = 2\n\n[kinds.farm]\nvp = 1\n"),
        (("web", "port"), 80, "end.\n", "end.\n\n[web]\nport = 80\n"),
        (("nodes", 2), {"name": "Cedar"}, '"Birch"\n', '"Birch"\n\n[[nodes]]\nname = "Cedar"\n'),
        (("nodes", 0), None, '# The capital.\n[[nodes]]\nname = "Ash"\n\n', ""),
        ("nodes", [{"name": "Birch"}], '# The capital.\n[[nodes]]\nname = "Ash"\n\n', ""),
        ("nodes", [{"name": "Elm"}, {"name": "Birch"}], '"Ash"', '"Elm"'),
        (("factions", 0, "deeds", 0, "vp"), 1, '"Salute"\n', '"Salute"\nvp = 1\n'),
        (("forums", 0), {"kind": "smf"}, "end.\n", 'end.\n\n[[forums]]\nkind = "smf"\n'),
        ("absent", None, "", ""),
    ],
)
def test_a_change_touches_only_its_own_lines(keys, value, old, new):
    assert changed(keys, value) == FILE.replace(old, new)


def test_an_entry_takes_its_comment_along_when_it_is_moved_and_renamed():
    file = TomlFile(FILE.encode())
    file.set_entries("nodes", [(1, {"name": "Beech"}), (0, {"name": "Ash"})])
    assert '# THE MAP\n\n# By the river.\n[[nodes]]\nname = "Beech"\n\n# The capital.\n[[nodes]]\n' in file.text


def test_line_endings_the_mark_and_permissions_are_kept(tmp_path):
    path = tmp_path / "ford.toml"
    path.write_bytes(FILE.replace("\n", "\r\n").encode("utf-8-sig"))
    path.chmod(0o640)
    file = TomlFile.open(path)
    file.set("name", "Fjörd")
    file.save(path)
    assert path.read_bytes() == FILE.replace("Ford", "Fjörd").replace("\n", "\r\n").encode("utf-8-sig")
    assert path.stat().st_mode & 0o777 == 0o640
    file.save(path, private=True)
    assert path.stat().st_mode & 0o777 == 0o600
    assert list(tmp_path.iterdir()) == [path]


def test_a_broken_file_is_refused_with_its_line():
    with pytest.raises(FileMistake, match="line 1"):
        TomlFile(b'name = "Ford', "ford.toml")


def random_value(chance, depth=0):
    simple = [1, True, 2.5, 'a\\b"\x1b', "two\nlines\n", [], ["x", "y"], date(2030, 1, 1)]
    if depth > 1 or chance.random() < 0.5:
        return chance.choice(simple)
    tables = [{name: random_value(chance, depth + 1) for name in chance.sample(["name", "a b", "c"], 2)} for _ in "12"]
    return chance.choice([tables, tables[0]])


@pytest.mark.parametrize("seed", range(15))
def test_any_run_of_changes_gives_the_values_asked_for(seed):
    chance = random.Random(seed)
    text = chance.choice([FILE, FILE, "", starter_text("cup")])
    file, expected = TomlFile(text.encode()), tomllib.loads(text)
    for _ in range(12):
        holder, keys = expected, ()
        while True:
            key = chance.choice([*holder, "new"] if isinstance(holder, dict) else range(len(holder)))
            inner = holder.get(key) if isinstance(holder, dict) else holder[key]
            keys += (key,)
            if not (inner and isinstance(inner, dict | list)) or chance.random() < 0.3:
                break
            holder = inner
        if inner is not None and len(holder) > 1 and chance.random() < 0.3:
            del holder[key]
            file.remove(keys)
        else:
            holder[key] = random_value(chance)
            file.set(keys, copy.deepcopy(holder[key]))
        assert tomllib.loads(file.content.decode()) == expected
