import pytest
from click.testing import CliRunner

from engine.hex.board import board_of
from engine.rulesets import RULE_SETS
from gateway.cli import cli
from gateway.errors import UserError
from gateway.starters.files import starter_text, write_starter_campaign
from parser.campaigns import read_campaign


def generated(players, seed):
    return read_campaign(starter_text("system", players=players, seed=seed).encode(), "system.toml")


def flight(board, start, planet):
    """The hexes that a fleet flies before it can land on a planet."""
    shore = {name for name in board.coast() if planet in map(board.mark, board.planets_beside(name))}
    return next(hexes for hexes in range(40) if shore & set(board.within_flight(start, hexes)))


@pytest.mark.parametrize("players", range(2, 13))
def test_a_generated_system_gives_every_army_the_same_prospects(players):
    setup = generated(players, seed=players)
    board, starts = board_of(setup), setup.board.starts
    marks = [board.mark(name) for name in board.planet_hexes]
    homes = [board.mark(board.planets_beside(start)[0]) for start in starts]
    core = max(marks, key=marks.count)
    assert len(set(homes) - {core}) == players == RULE_SETS["hex"].capacity(setup)
    assert len({marks.count(home) for home in homes}) == 1
    assert len({(len(board.planets_beside(start)), flight(board, start, core)) for start in starts}) == 1
    assert flight(board, starts[0], core) <= 2 * setup.settings.fleet_speed
    for name in board.planet_hexes:
        assert {board.mark(other) for other in board.planets_beside(name)} <= {board.mark(name)}, "planets touch"


def test_a_seed_always_gives_the_same_system_and_other_seeds_give_others():
    assert generated(4, 7) == generated(4, 7)
    assert len({generated(4, seed).board.rows for seed in range(10)}) >= 8


def new(*words):
    return CliRunner().invoke(cli, ["campaign", "new", *map(str, words)])


@pytest.mark.parametrize(
    ("options", "rules"),
    [
        ((), "node"),
        (("--map", "vale"), "node"),
        (("--rules", "tournament"), "tournament"),
        (("--rules", "hex", "--players", 3, "--seed", 9), "hex"),
        (("--players", 2), "hex"),
    ],
)
def test_campaign_new_writes_a_file_that_loads(tmp_path, options, rules):
    file = tmp_path / "mine.toml"
    assert new(file, "--referee", "sam@club.example", *options).exit_code == 0
    setup = read_campaign(file.read_bytes(), file.name)
    assert (setup.rules, setup.referees) == (rules, ("sam@club.example",))


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"rules": "chess"}, "one of: node, hex, tournament"),
        ({"starter": "moon"}, "one of: marches, reach, vale"),
        ({"rules": "node", "players": 5}, "--players is for --rules hex"),
        ({"referee": "sam"}, "--referee"),
        ({}, "is there already"),
    ],
)
def test_a_wrong_call_names_the_fix_and_overwrites_nothing(tmp_path, options, complaint):
    file = tmp_path / "mine.toml"
    file.write_text("mine")
    with pytest.raises(UserError, match=complaint):
        write_starter_campaign(file, seed=1, **dict.fromkeys(("rules", "starter", "players", "referee")) | options)
    assert file.read_text() == "mine"
