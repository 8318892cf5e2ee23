"""How long a large army list takes to read, and what refusing a hostile one costs."""

import io
import time
import tracemalloc
import zipfile

from parser.rosters.model import UnreadableList
from parser.rosters.reader import read_roster

MEGABYTE = 2**20


def large_roster() -> bytes:
    cost = '<costs><cost name="pts" typeId="51b2-306e" value="5.0"/><cost name="PL" value="0"/></costs>'
    rule = f'<rules><rule id="a1" name="Oiled"><description>{"May reroll. " * 12}</description></rule></rules>'
    gear = f'<selection id="b2" name="Wrench" number="2" type="upgrade">{rule}{cost}</selection>'
    unit = f'<selection name="Scrap Mob" type="unit"><selections>{gear * 30}</selections>{cost}</selection>'
    units = unit * (700 * 1024 // len(unit) + 1)
    return f"<roster><forces><force><selections>{units}</selections></force></forces></roster>".encode()


def zipped(content: bytes) -> bytes:
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("list.ros", content)
    return buffer.getvalue()


def outcome(content: bytes) -> str:
    try:
        return f"{len(read_roster(content).units)} units"
    except UnreadableList as refusal:
        return refusal.reason


def main() -> None:
    cases = {
        "700 KB .ros": large_roster(),
        "700 KB .rosz": zipped(large_roster()),
        "text, 100 units": ("Scrap Mob (60 Points)\n" + "  • 10x Wrench\n" * 8).encode() * 100,
        "zip of 100 MB": zipped(b" " * 100 * MEGABYTE),
        "20 MB of tiny elements": zipped(b"<roster>" + b"<a/>" * (5 * MEGABYTE - 2)),
        "20 MB in one attribute": zipped('<roster name="🎲'.encode() + b"a" * (20 * MEGABYTE - 30) + b'"/>'),
        "190,000 selections": b"<roster>" + b"<selection/>" * 190_000 + b"</roster>",
        "JSON nested 1,000,000 deep": b'{"a":' * 1_000_000,
    }
    print(f"{'list':28}{'seconds':>8}{'peak MB':>9}  outcome")
    for name, content in cases.items():
        start = time.perf_counter()
        result = outcome(content)
        seconds = time.perf_counter() - start
        tracemalloc.start()
        outcome(content)
        peak = tracemalloc.get_traced_memory()[1] / MEGABYTE
        tracemalloc.stop()
        print(f"{name:28}{seconds:8.3f}{peak:9.1f}  {result}")


if __name__ == "__main__":
    main()
