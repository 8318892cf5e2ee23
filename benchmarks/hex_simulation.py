"""Play 200 seeded hex campaigns between bots, and count what happened. A broken invariant stops it with the seed."""

import time
from collections import Counter

from tests.support.hex_simulation import simulate

CAMPAIGNS = 200
COUNTED = {
    "campaigns ended": "ended",
    "turns": "turn",
    "splits": "split",
    "merges": "merged",
    "landings": "landed",
    "embarkations": "embarked",
    "attacks on garrisons": "attacked",
    "withdrawals": "withdrew",
    "battles": "battle_settled",
    "disputes": "disputed",
    "fall-backs": "fell_back",
    "hexes kept by unfielded points": "held_on",
    "armies out": "out",
    "resignations": "army_retired",
    "orders refused": "refusal",
}


def main() -> None:
    began = time.process_time()
    seen: Counter[str] = Counter()
    for seed in range(CAMPAIGNS):
        try:
            seen += simulate(seed)
        except Exception as error:
            error.add_note(f"The seed was {seed}.")
            raise
    for label, kind in COUNTED.items():
        print(f"{label:<32}{seen[kind]:>8,}")
    print(f"{'CPU seconds':<32}{time.process_time() - began:>8.0f}")


if __name__ == "__main__":
    main()
