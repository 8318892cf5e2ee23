"""Three turns of a hex campaign, with every order a real mail to the real listener."""

from contextlib import closing

import pytest

from gateway.demo.club import DemoClub
from gateway.orders.campaign_files import create_campaign
from gateway.orders.transaction import game_transaction
from parser.campaigns import read_campaign
from tests.support.club import ADDRESS, CAMPAIGNS, MONDAY

ANN, BO, REF = "ann@players.example", "bo@players.example", "ref@club.example"
REPORT = """Hard fought!

report win total
casualties
Scrap Mob, 60, destroyed
Gear Baron, 90, intact
Rivet Guard, 200, 4/10
end
casualties of Bronze
Spears - 300 pts - falling back
Bows (250) 5 of 10
end
"""


@pytest.fixture
def stage(tmp_path):
    (tmp_path / "fieldpost.toml").write_text(f'address = "{ADDRESS}"\n[smtp]\nport = 0\n')
    with closing(DemoClub(tmp_path, MONDAY)) as stage:
        stage.app.dice_from = lambda _: lambda _entry, _index, sides: min(sides, 3)
        with game_transaction(stage.app) as transaction:
            create_campaign(transaction, read_campaign((CAMPAIGNS / "twins.toml").read_bytes(), "twins"), "twins")
        stage.settle()
        yield stage


def last_mail(stage, to, subject):
    mail = next(mail for mail in reversed(stage.transcript) if mail["To"] == to and subject in mail["Subject"])
    return mail.get_body(("plain",)).get_content().replace("\u00a0", " ")


def ground(stage):
    return {name: (held["army"], held["points"]) for name, held in stage.state("twins")["garrisons"].items()}


def test_three_turns_with_a_withdrawal_an_uneven_battle_and_a_dispute(stage):
    for player, army in ((BO, "Bronze"), (ANN, "Amber")):  # the dice deal the first to join E2
        stage.write(player, f"join twins as {army}")
        stage.reply(player, "confirm")
    stage.reply(REF, "start")

    stage.reply(ANN, "land 5000 from Amber Fleet on C2\nready", "Turn 1: your orders")
    stage.reply(BO, "Land 1,000 from Bronze Fleet on d2, please.\nready", "Turn 1: your orders")
    assert ground(stage) == {"C2": ("Amber", 5000), "D2": ("Bronze", 1000)}

    stage.reply(ANN, "attack D2 from C2 with 2000\nready", "Turn 2: your orders")
    stage.reply(BO, "ready", "Turn 2: your orders")
    assert "You can go to C3 or D3" in last_mail(stage, BO, "attacks you at D2")
    stage.reply(BO, "withdraw to D3", "attacks you at D2")
    for player in (ANN, BO):
        stage.reply(player, "ready", "Turn 2: reinforce")
    assert "Bronze withdrew 1,000 points from D2 to D3, and rolled a 3" in last_mail(stage, REF, "Turn 2 is over")

    stage.reply(ANN, "attack D3 from D2 with 2000\nready", "Turn 3: your orders")
    stage.reply(BO, "ready", "Turn 3: your orders")
    stage.reply(BO, "stand", "attacks you at D3")
    assert "They field: 2,000 (1,000 + 1,000 in extended reserve)" in last_mail(stage, BO, "Battle 1")
    stage.reply(ANN, REPORT, "Battle 1: Amber against Bronze")
    stage.reply(BO, "dispute it was only marginal", "Battle 1: please answer")
    assert stage.state("twins")["battles"][0]["status"] == "disputed"
    assert "it was only marginal" in last_mail(stage, REF, "needs your ruling")
    stage.reply(REF, "rule Amber wins", "needs your ruling")
    stage.reply(BO, "approve", "Battle 1: please answer")
    assert "Bows (250 pts, intact) needed 4+ for tenacity, rolled a 3" in last_mail(stage, ANN, "is settled")
    stage.reply(ANN, "reinforce D2 from C2 with 1000\nready", "Turn 3: reinforce")
    stage.pass_days(1)

    state = stage.state("twins")
    assert (state["turn"], state["step"], state["battles"]) == (4, "orders", [])
    assert {army["name"]: army["points"] for army in state["armies"]} == {"Amber": 5940, "Bronze": 5450}
    assert ground(stage) == {"C2": ("Amber", 2000), "C3": ("Bronze", 450), "D2": ("Amber", 1000), "D3": ("Amber", 1940)}
