import random
import re
from datetime import UTC, datetime

import pytest

from engine.rulesets import RULE_SETS
from gateway.starters.files import starter_text
from parser.campaigns import read_campaign
from parser.toml_files import FileMistake
from tests.support.club import CAMPAIGNS

FORD = (CAMPAIGNS / "ford.toml").read_text()


def read(text):
    return read_campaign(text.encode(), "ford.toml")


def changed(old, new):
    assert old in FORD
    return FORD.replace(old, new, 1)


def with_setting(line):
    return changed("[settings]", f"[settings]\n{line}")


@pytest.mark.parametrize("path", sorted(CAMPAIGNS.glob("*.toml")), ids=lambda path: path.name)
def test_the_sample_files_load_as_they_are(path):
    assert read_campaign(path.read_bytes(), path.name).referees


@pytest.mark.parametrize("name", ["marches", "reach", "vale", "system", "cup"])
def test_every_starter_loads(name):
    assert read(starter_text(name, referee="sam@club.example")).referees == ("sam@club.example",)


def test_the_shipped_maps_are_what_they_promise():
    marches, reach, vale = (read(starter_text(name)) for name in ("marches", "reach", "vale"))
    assert RULE_SETS["node"].capacity(marches) == 8
    assert len({node.planet for node in reach.nodes if node.planet}) > 1
    assert all(faction.deeds for faction in reach.factions)
    assert not any(place.space for place in vale.places)
    assert all(setup.settings.moves_per_day for setup in (marches, reach, vale))


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_as_windows_saves_it_reads_the_same(encoding):
    text = FORD.replace("Oris", "Örïs")
    assert read_campaign(text.replace("\n", "\r\n").encode(encoding), "ford.toml") == read(text)


def test_a_link_finds_its_node_whatever_its_case_or_apostrophe():
    assert read(changed("""["St. Ama's Gate",""", '["st. ama’s gate",')) == read(FORD)


MISTAKES = [
    (FORD + '[[nodes]]\nname = "Isle"', 'nodes "Isle".links', 'unreachable from "Karsk". Link it'),
    (changed('["Ford"]', '["Frod"]'), 'nodes "Karsk".links', 'no node named "Frod". Did you mean "Ford"?'),
    (changed('["Ford"]', '["Ford", "Xyzzy"]'), 'nodes "Karsk".links', "Add that node, or take the name out"),
    (changed('["Ford"]', '["Ford", "Karsk"]'), 'nodes "Karsk".links', "cannot link to itself"),
    (changed('["Ford"]', '"Ford"'), 'nodes "Karsk".links', "a list in [square brackets]"),
    (changed('"Oris"', '"KARSK"'), 'nodes "KARSK".name', '"KARSK" is a duplicate'),
    (changed('kind = "city"', ""), "nodes", "too few starting nodes: 1"),
    ('invited = ["a@x.example", "b@x.example", "c@x.example"]\n' + FORD, "nodes", "at least 3 armies"),
    (changed('"spaceport"', '"spacport"'), 'nodes "St. Ama\'s Gate".kind', 'Did you mean "spaceport"?'),
    (FORD + 'missions = ["Three Bacons"]', 'nodes "High Anchor".missions', 'Did you mean "Three Beacons"?'),
    (FORD + '[[missions]]\nname = "A"\nmin_points = 9\nmax_points = 5', 'missions "A".max_points', "Raise it"),
    (
        FORD + '[[factions]]\nname = "A"\ndeeds = [{name = "B", vp = 1, kinds = ["citty"]}]',
        'factions "A".deeds "B".kinds',
        "city",
    ),
    (FORD + '[[factions]]\nname = "A"\nspace = "anywere"', 'factions "A".space', 'Did you mean "anywhere"?'),
    (FORD.split("[[")[0], "nodes", "missing"),
    (changed("start_ap", "strat_ap"), "settings.strat_ap", 'Did you mean "start_ap"?'),
    (changed("= 100", '= "100"'), "settings.start_ap", "a whole number without quotes"),
    (changed("= 100", "= 1.9"), "settings.start_ap", "a whole number"),
    (changed("= 14", "= 0"), "settings.battle_days", "at least 1"),
    (with_setting("max_ap = 50"), "settings.max_ap", "at least 100"),
    (with_setting("min_battle_points = 2500"), "settings.min_battle_points", "Lower it"),
    (with_setting('forum = "smf"'), "settings.forum", "Move it above the first [heading]"),
    (changed('"node"', '"nodes"'), "rules", 'rules = "node"'),
    (changed("Europe/London", "London"), "timezone", '"Europe/London"'),
    (changed("Europe/London", "Europe"), "timezone", "not a time zone"),
    (changed('"ford"', '"The Ford"'), "slug", "small letters"),
    (changed('["ref@club.example"]', '["Sam"]'), "referees", "not a mail address"),
    (changed('["ref@club.example"]', "[]"), "referees", "must not be empty"),
    (changed('"Oris"', '" "'), "nodes (entry 2).name", "one line of 1 to 80 characters"),
    ('ends = "3/4/2027"\n' + FORD, "ends", "write the year first"),
    ("starts = 2027-03-01\nends = 2027-02-01\n" + FORD, "ends", "Give a later date"),
    (changed('"ford"', "“ford”"), "line 2 (slug)", "straight quotes"),
]


@pytest.mark.parametrize(("text", "key", "fix"), MISTAKES, ids=[key for _, key, _ in MISTAKES])
def test_a_mistake_names_the_file_the_key_and_the_fix(text, key, fix):
    with pytest.raises(FileMistake) as mistake:
        read(text)
    assert str(mistake.value).startswith(f"ford.toml: {key}: ")
    assert fix in str(mistake.value)
    assert len(mistake.value.mistakes) == 1


@pytest.mark.parametrize(
    ("typed", "moment"),
    [
        ("2027-06-06", datetime(2027, 6, 6, 23, tzinfo=UTC)),
        ('"2027-06-06"', datetime(2027, 6, 6, 23, tzinfo=UTC)),
        ("2027-06-06 18:00:00", datetime(2027, 6, 6, 17, tzinfo=UTC)),
        ("2027-06-06T18:00:00-04:00", datetime(2027, 6, 6, 22, tzinfo=UTC)),
    ],
)
def test_c9_an_end_is_in_the_campaigns_time_zone_and_a_date_includes_its_day(typed, moment):
    assert read(f"ends = {typed}\n{FORD}").ends == moment


def mistakes(text):
    with pytest.raises(FileMistake) as caught:
        read(text)
    return caught.value.mistakes


def test_every_kind_of_mistake_is_listed_at_once_in_the_order_of_the_file():
    text = FORD
    for old, new in [
        ('"ford"', "“ford”"),
        ("Europe/London", "UK"),
        ("ref@club.example", "Sam"),
        ("start_ap = 100", "strat_ap = 100\nforce_points = 3,000"),
        ("= 14", '= "14"'),
        ('["Ford"]', '"Frod"'),
        ('"spaceport"', '"spacport"'),
    ]:
        text = text.replace(old, new, 1)
    found = mistakes(text + '[[nodes]]\nname = "Isle"\nvp = -1')
    assert [mistake.key.partition(" (")[2] for mistake in found[:2]] == ["slug)", "force_points)"]
    assert [mistake.path for mistake in found[2:]] == [
        ("timezone",),
        ("referees",),
        ("settings", "strat_ap"),
        ("settings", "battle_days"),
        ("nodes", 0, "links"),
        ("nodes", 0, "links"),
        ("nodes", 4, "kind"),
        ("nodes", 6, "vp"),
        ("nodes", 6, "links"),
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('kind = "city"', 'knid = "city"'),
        ('kind = "city"', 'kind = "citty"'),
        ('kind = "city"', "kind = city"),
        ('name = "Ford"', "name = Ford"),
        ('name = "Ford"', 'name = "Ford'),
        ('name = "Ford"', ""),
        ('["Ford"]', '["Ford" "Oris"]'),
        ('["Ford"]', '["Ford"'),
        ('rules = "node"', ""),
        ('slug = "ford"', ""),
        ("[settings]", "[setings]"),
    ],
)
def test_one_slip_is_not_told_again_as_its_consequences(old, new):
    assert len(mistakes(changed(old, new))) == 1


@pytest.mark.parametrize("name", ["system", "cup"])
def test_a_file_with_no_rules_is_checked_by_those_that_it_looks_like(name):
    assert [one.key for one in mistakes(re.sub(r"(?m)^rules = .*", "", starter_text(name)))] == ["rules"]


def test_a_file_of_endless_mistakes_gets_a_list_of_bounded_length():
    with pytest.raises(FileMistake) as caught:
        read(FORD + "[[nodes]]\nvp = -1\n" * 1000)
    assert len(str(caught.value).splitlines()) == 51


VALUES = ["0", "-1", '""', '"x"', "x", "[]", "[1]", "[[]]", "[{}]", "{}", "{a = 1}", "true", "1.5", "nan", "10:00:00"]


@pytest.mark.parametrize("name", ["reach", "system", "cup"])
def test_any_wrong_values_are_explained_without_a_crash(name):
    lines, dice = starter_text(name).splitlines(), random.Random(name)
    assignments = [index for index, line in enumerate(lines) if re.match(r"\w+ = ", line)]
    for _ in range(25):
        damaged = ["starts = " + dice.choice(VALUES), *lines]
        for index in dice.sample(assignments, 4):
            damaged[index + 1] = f"{lines[index].partition(' = ')[0]} = {dice.choice(VALUES)}"
        assert not any("`" in one.problem or "\ufdd0" in one.key for one in mistakes("\n".join(damaged)))


@pytest.mark.parametrize(
    ("typed", "zone"),
    [
        *((typed, "Europe/London") for typed in ("U.K.", "BST", "Scotland", "europe/london", "Europe/Lodnon", "GMT+1")),
        *((typed, "America/New_York") for typed in ("Eastern", "Eastern Standard Time", "New York", "USA", "UTC-5")),
        ("Norway", "Europe/Oslo"),
        ("Europe/Manchester", "Europe/London"),
        ("Melbourne, Australia", "Australia/Melbourne"),
        ("+05:30", "Asia/Kolkata"),
    ],
)
def test_a_time_zone_is_suggested_from_what_people_call_it(typed, zone):
    assert f'"{zone}"' in mistakes(changed("Europe/London", typed))[0].problem.partition("Did you mean")[2]
