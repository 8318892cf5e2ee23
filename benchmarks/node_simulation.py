"""Plays seeded ten-week node campaigns of 8 bots. It fails if one does not end, locks a force, or miscounts."""

import sys
import time
from collections import Counter

from tests.support.engine_table import EngineTable, audit_books
from tests.support.node_bots import Season, campaign_file

SHOWN = {
    "campaigns ended": "ended",
    "battles opened": "battle_opened",
    "forces queued": "queued",
    "forces destroyed": "destroyed",
    "disputes": "disputed",
    "reports unanswered": "unanswered",
    "pauses": "paused",
    "rollbacks": "rolled_back",
    "armies retired": "army_retired",
    "players replaced": "replaced",
    "orders refused": "refused",
}


def main(campaigns: int = 200) -> None:
    start, tally = time.process_time(), Counter[str]()
    for seed in range(campaigns):
        table = EngineTable(campaign_file(seed), secret=str(seed))
        try:
            Season(table, seed).play()
            audit_books(table.campaign, table.events)
        except Exception as fault:
            fault.add_note(f"The seed was {seed}.")
            raise
        tally += table.tally
    for label, kind in SHOWN.items():
        print(f"{label:20}{tally[kind]:8,}")
    print(f"{'seconds of CPU':20}{time.process_time() - start:8.1f}")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
