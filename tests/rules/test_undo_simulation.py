"""Twin campaigns, of which only one gets a certain message. Once that is undone, they must be alike again (C35)."""

import random
import re
from collections import Counter

import pytest

from engine import steps
from engine.core.transition import Actor
from gateway.storage import campaigns
from tests.support.club import address_of
from tests.support.hex_table import HexTable
from tests.support.stories import begin, career

PEOPLE = ("ann", "bo", "cy", "ref")
SELDOM = {"resign", "retire army", "replace", "end campaign", "add referee", "remove referee", "pause", "join"}
OFTEN = {"move", "land", "attack", "stand", "report", "approve", "ready", "resume", "rule", "cancel"}


def begin_cup(club):
    club.create("cup", settings="rounds = 9")
    for who in ("ann", "di", "bo", "ed", "cy", "flo"):
        club.enlist(who, f"Army of {who}")
    club.does("ref", "start")


OPENINGS = {"node": lambda club: begin(club, 3), "hex": lambda club: HexTable(club, 3), "tournament": begin_cup}


def some_order(club, who, chance):
    options = steps.options(club.campaign, Actor(address_of(who)), club.now)
    titles = [order.title for order in options.orders if order.run and not order.question]
    weights = [0.05 if title in SELDOM else 8 if title in OFTEN else 1 for title in titles]
    return chance.choice(options.of(chance.choices(titles, weights)[0])).example if titles else "status"


def outcome(club):
    """All but the numbers of battles, offers and sealed orders, which are never used twice."""
    state = club.state
    state["battles"] = [battle | {"id": None} for battle in state["battles"]]
    state["offers"] = [offer | {"id": None} for offer in state["offers"]]
    sealed = [(one.army, one.action, one.due) for one in club.campaign.sealed]
    return state, sealed, [career(club, who) for who in PEOPLE]


def with_twins_offers(order, club, twin):
    """An offer has the number of its journal entry, and the twin's journal is shorter."""
    numbers = {one.terms: one.id for one in twin.campaign.proposals}
    meant = {str(one.id): numbers.get(one.terms, 0) for one in club.campaign.proposals}
    return re.sub(r"offer (\d+)", lambda found: f"offer {meant[found[1]]}", order)


def copy_of(club, make_club):
    twin = make_club()
    with club.app.database.engine.connect() as source, twin.app.database.engine.connect() as target:
        source.connection.driver_connection.backup(target.connection.driver_connection)
    twin.now, twin.slug = club.now, club.slug
    return twin


@pytest.mark.parametrize("rules", OPENINGS)
def test_c35_after_an_undo_the_campaign_is_as_if_the_message_had_never_come(make_club, rules):
    chance, tally, club = random.Random(rules), Counter(), make_club()
    OPENINGS[rules](club)
    for _ in range(30):
        club.send(who := chance.choice(PEOPLE), some_order(club, who, chance))
        club.wait(hours=chance.choice((1, 12)))
        sender, twin, entry = chance.choice(PEOPLE), copy_of(club, make_club), club.campaign.last_entry
        message = "\n".join(some_order(club, sender, chance) for _ in range(chance.randint(1, 2)))
        was = outcome(club)
        club.send(sender, message)
        if outcome(club) == was:
            continue
        own_last = club.campaign.last_entry
        battles_opened = club.campaign.last_battle - twin.campaign.last_battle
        for other in chance.choices([one for one in PEOPLE if one != sender], k=chance.randint(1, 3)):
            order, hours = some_order(club, other, chance), chance.choice((0, 0, 9))
            for one, text in (club, order), (twin, with_twins_offers(order, club, twin)):
                one.send(other, text)
                one.wait(hours=hours)
        before, entries = outcome(club), club.campaign.last_entry - own_last
        (line,) = club.send(sender, "undo")[0].lines
        if line.refusal:
            assert outcome(club) == before
            tally["refused"] += 1
        elif not battles_opened:  # or the twin's later battles have other numbers than the orders name
            assert outcome(club) == outcome(twin), message
            with club.app.database.reading() as connection:
                row = campaigns.named(connection, club.slug)
                kept = campaigns.entries_with_state(connection, row)
                assert all(campaigns.state_at(connection, row, n).last_entry == n for n in kept if n > entry)
            tally["undone past others"] += entries > 0
    assert tally["undone past others"] >= 3 and tally["refused"], tally
