"""Order mails a second, from SMTP in to the confirmation's arrival, in rounds between the floor's and Roundup's."""

import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks.peers import floor, roundup
from benchmarks.rig import Home, Sink, seconds_for

ROUNDS = 5
MAILS = {"the floor": 1500, "Fieldpost": 1500, "Roundup": 150}
LONE_ORDERS = 60


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, Sink() as sink, floor(Path(scratch)) as floor_round:
        home = Home(Path(scratch) / "home", sink.port)
        rounds = {
            "the floor": floor_round,
            "Fieldpost": lambda count: seconds_for(home, sink, count),
            "Roundup": roundup(Path(scratch), sink),
        }
        rates: dict[str, list[float]] = {name: [] for name in rounds}
        with home.serving():
            for play in rounds.values():
                play(20)
            for _ in range(ROUNDS):
                for name, play in rounds.items():
                    rates[name].append(MAILS[name] / play(MAILS[name]))
            lone = [time.sleep(0.1) or seconds_for(home, sink, 1) for _ in range(LONE_ORDERS)]
        assert home.moves_made() == 20 + ROUNDS * MAILS["Fieldpost"] + LONE_ORDERS, "every order must have acted"
    for name, measured in rates.items():
        print(f"{name:10} {median(measured):6.0f} mails/s  (rounds from {min(measured):.0f} to {max(measured):.0f})")
    floor_rate, ours, peer = (median(measured) for measured in rates.values())
    print(f"Fieldpost has {ours / floor_rate:.0%} of the floor's rate, and {ours / peer:.1f} times Roundup's")
    print(f"A lone order is confirmed in {median(lone) * 1000:.1f} ms (median of {LONE_ORDERS})")


if __name__ == "__main__":
    main()
