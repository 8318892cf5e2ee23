"""Resolve one hex turn of 12 armies on 600 hexes, in which every army splits, flies, lands, attacks and reinforces."""

import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from engine import steps
from engine.core.dice import dice_from
from engine.core.events import Entry
from engine.core.transition import StepInputs
from engine.hex.board import hex_name
from gateway.orders.transaction import game_transaction
from gateway.storage import campaigns
from tests.support.club import Club

ARMIES, COLUMNS, ROWS, RUNS = 12, 25, 24, 9


def campaign_file() -> str:
    """One long planet in rows 3 and 4, with a fleet above every second column."""
    rows = "\n".join(" ".join("a" * COLUMNS if row in (2, 3) else "." * COLUMNS) for row in range(ROWS))
    starts = [hex_name(2 * army, 1) for army in range(ARMIES)]
    return f"""slug = "wide"\nname = "Wide"\nrules = "hex"\nreferees = ["ref@club.example"]\nopen = true
[board]\nrows = '''\n{rows}\n'''\nplanets = {{ a = "Long" }}\nstarts = {starts}"""


def prepare(club: Club) -> None:
    """Play two turns, and file the third's orders: each army attacks the garrison of its neighbour."""
    club.create(text=campaign_file())
    for army in range(ARMIES):
        club.enlist(f"p{army}", f"Army{army}")
    club.does("ref", "start")
    turns = (
        "land 9000 from {fleet} on {home}\nattack {east} from {home} with 2000\nready",
        "split 9000 from {fleet} as {wing} to {above}\nready",
        "land 1000 from {fleet} on {home}\nsplit 2000 from {wing} as Scouts {wing} to {start}\n"
        "attack {next} from {east} with 2000\nelse attack {south} from {home} with 500\n"
        "reinforce {south} from {home} with 500",
    )
    for orders in turns:
        for army in range(ARMIES):
            offsets = {
                "above": (0, 0),
                "start": (0, 1),
                "home": (0, 2),
                "south": (0, 3),
                "east": (1, 2),
                "next": (2, 2),
            }
            hexes = {name: hex_name(2 * army + column, row) for name, (column, row) in offsets.items()}
            club.does(f"p{army}", orders.format(fleet=f"Army{army} Fleet", wing=f"Wing{army}", **hexes))


def engine_alone(club: Club) -> tuple[list[float], list[Entry]]:
    """Every deadline of the turn, from the end of `orders` to the next turn's sheets."""
    campaign, seconds, entries = club.campaign, [], []
    while campaign.game.turn == 3 and (due := steps.next_due(campaign)):
        began = time.process_time()
        entries.append(steps.fire_next(campaign, StepInputs(due, dice_from("secret"))))
        seconds.append(time.process_time() - began)
        campaign = entries[-1].campaign
    return seconds, entries


def with_mails(club: Club, entries: list[Entry]) -> float:
    """Journal the same entries and word their mails, and then take it all back."""
    with game_transaction(club.app) as transaction:
        opened = transaction.open_campaign(campaigns.named(transaction.connection, "wide").id)
        savepoint, began = transaction.connection.begin_nested(), time.process_time()
        for entry in entries:
            opened.record(entry)
        seconds = time.process_time() - began
        savepoint.rollback()
    return seconds


def median_ms(measure: Callable[[], float]) -> float:
    return 1000 * statistics.median(measure() for _ in range(RUNS))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        club = Club(Path(folder))
        prepare(club)
        _, entries = engine_alone(club)
        battles = sum(event.kind == "battle_settled" for entry in entries for event in entry.events)
        mails = sum(len(entry.notices) for entry in entries)
        print(f"{ARMIES} armies, {COLUMNS * ROWS} hexes: {battles} battles, {len(entries)} entries, {mails} mails")
        engine = median_ms(lambda: sum(engine_alone(club)[0]))
        print(f"{'the whole turn, engine alone':<40}{engine:>8.1f} ms")
        print(f"{'its slowest deadline':<40}{median_ms(lambda: max(engine_alone(club)[0])):>8.1f} ms")
        print(f"{'with its journal and its mails':<40}{engine + median_ms(lambda: with_mails(club, entries)):>8.1f} ms")
        club.close()


if __name__ == "__main__":
    main()
