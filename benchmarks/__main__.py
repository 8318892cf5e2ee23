"""Every measure of speed and memory, each in a process of its own. The simulations and the kills are run by name."""

import subprocess
import sys

for name in (
    "throughput",
    "cold_start",
    "growth",
    "footprint",
    "order_bytes",
    "reading",
    "replies",
    "hostile",
    "posts",
    "rosters",
    "maps",
    "digests",
    "board",
    "pages",
    "hex_turn",
    "year",
):
    print(f"\n== benchmarks.{name}", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
