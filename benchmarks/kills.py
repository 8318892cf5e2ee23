"""SIGKILL `serve` 1,000 times while orders come by mail, on forums and by forms. It fails if any check does."""

import argparse
import logging
import math
import sys
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from benchmarks.forked_serve import ForkedServe
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.forums.phpbb import PhpBBStandIn
from tests.support.forums.smf import SmfStandIn
from tests.support.kills import survive_kills
from tests.support.postgres import Postgres

DATABASES = ("sqlite", "postgresql")


def run(database: str, kills: int, seed: int, minutes: float) -> bool:
    began, forums = time.monotonic(), (DiscourseStandIn, SmfStandIn, PhpBBStandIn)
    until = began + minutes * 60
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        url = stack.enter_context(Postgres()).new_database() if database == "postgresql" else None
        outcome = survive_kills(folder, kills, forums, database=url, serve=ForkedServe, seed=seed, until=until)
    print(f"{database}: {outcome.kills} kills and {outcome.orders.total()} orders in {time.monotonic() - began:.0f} s")
    print(f"  Orders by way: {dict(outcome.orders)}")
    print(f"  Kills that cut work short: {dict(outcome.in_hand)}")
    print(f"  Forms and pages asked for again: {outcome.forms_sent_again}", flush=True)
    for check, cases in outcome.faults.items():
        print(f"  FAULT, {check}: {len(cases)}, such as {cases[:5]}", flush=True)
    return not outcome.faults


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("kills", type=int, nargs="?", default=500, help="on each database")
    options.add_argument("--only", choices=DATABASES)
    options.add_argument("--seed", type=int, default=0)
    options.add_argument("--minutes", type=float, default=math.inf, help="after which it kills no more, and checks")
    asked = options.parse_args()
    logging.basicConfig(format="%(asctime)s %(message)s")
    logging.getLogger(survive_kills.__module__).setLevel(logging.INFO)
    databases = [asked.only] if asked.only else DATABASES
    passed = [run(database, asked.kills, asked.seed, asked.minutes) for database in databases]
    sys.exit(not all(passed))


if __name__ == "__main__":
    main()
