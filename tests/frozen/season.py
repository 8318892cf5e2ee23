"""Freeze a home with one of everything that can wait: `python -m tests.frozen.season`.

Run it once for a release, and never change its folder afterwards: it stands for the homes of clubs.
"""

import shutil
import tempfile
from contextlib import closing
from datetime import timedelta
from pathlib import Path

from gateway.channels.mail.intake.reception import receive
from gateway.storage.arrivals import Arrival
from templates.wording import BUILT_IN
from tests.frozen.make import FOLDER, FORMAT, dump
from tests.support.club import ADDRESS, MONDAY, ROSTER, Club, compose
from tests.support.hex_table import FILE as RIDGE

FROZEN_AT = MONDAY + timedelta(days=7, hours=1)
VALE = """
slug = "vale"
name = "The Vale"
rules = "node"
timezone = "Europe/London"
referees = ["ref@club.example"]
open = true
nodes = [
    { name = "Karsk", kind = "city", links = ["Ford", "Mill"] },
    { name = "Oris", kind = "city", links = ["Ford"] },
    { name = "Brack", kind = "city", links = ["Weir", "Mill"] },
    { name = "Dunn", kind = "city", links = ["Weir"] },
    { name = "Ford" },
    { name = "Weir" },
    { name = "Mill" },
]
factions = [{ name = "Raiders", deeds = [{ name = "Plunder", vp = 2 }] }]

[settings]
start_ap = 200
"""
POSTDATED = {
    "ann": [
        "move Reserve to Mill",
        "deploy Levy to Karsk",
        f"create force Fresh\n{ROSTER}\nend",
        "copy force Spear as Echo",
        "describe Reserve\nThey keep the mill.\nend",
        "add to Reserve\nTroops: Millers, 50\nend",
        "retire Scrap Mob from Reserve",
        "perform Plunder with Reserve",
        "say to all\nThe mill is ours.\nend",
        "story The Mill\nIt turned all night.\nend",
    ],
    "cy": ["field\n1\nend", "random", "away until 20 January"],
}
OVERRIDES = {  # where a club puts its copy: the built-in file, and the club's own words
    "pairing.txt": ("common/mail/pairing.txt", "Write to them to fix a date.", "Meet at the Old Drill Hall."),
    "common/mail/confirmation.txt": ("common/mail/confirmation.txt", "Done: {{", "Signed and sealed: {{"),
    "common/status.txt": ("common/status.txt", "The orders that you can give now", "At your command"),
    "common/events.txt": ("common/events.txt", "approved the report", "shook hands on the report"),
    "hex/mail/sheet.txt": ("hex/mail/sheet.txt", "Reply with any of these", "Choose, admiral"),
    "digest/edition.html": ("common/digest/edition.html", "Battles to come", "Coming up at the club"),
}


def muster_node(club):
    club.create(text=VALE)
    club.enlist("ann", "Rust Host", "Spear", "Reserve", "Levy", faction="Raiders")
    for who, army, force in (("bo", "Pale Court", "Veil"), ("cy", "Iron Choir", "Psalm"), ("di", "Salt Kings", "Tide")):
        club.enlist(who, army, force)
    club.does("ref", "start")
    club.does("ann", "move Spear to Ford\ndeploy Reserve to Karsk")
    club.does("bo", "move Veil to Ford")
    club.does("cy", "move Psalm to Weir")
    club.does("di", "move Tide to Weir")


def muster_hex(club, slug, players):
    """The armies start at B2, F2 and D1."""
    text = RIDGE.replace('"ridge"', f'"{slug}"')
    club.create(text=text, settings="embark = true\norders_days = 14")
    for who, army in zip(players, ("Amber", "Bronze", "Cobalt"), strict=True):
        club.enlist(who, army)
    club.does("ref", f"campaign {slug}\nstart")
    amber, bronze, cobalt = players
    club.does(amber, "land 3000 from Amber Fleet on C2\nreinforce C3 from C2 with 1000\nready")
    club.does(bronze, "land 4000 from Bronze Fleet on E2\nreinforce D2 from E2 with 2000\nready")
    club.does(cobalt, "ready")


def muster_tournament(club):
    club.create("cup")
    for who, army in (("pat", "Black"), ("quin", "White"), ("ros", "Grey"), ("sam", "Brown")):
        club.enlist(who, army)
    club.does("ref", "campaign cup\nstart")


def seal_orders(club):
    for who, orders in POSTDATED.items():
        club.does(who, "\n".join(f"on tomorrow: {order}" for order in orders))
    club.does("ref", "campaign vale\nas Salt Kings: on tomorrow: say to all\nBy proxy.\nend")

    club.does("ed", "embark 500 from C2 on Amber Fleet\nattack D2 from C2 with 1000\nelse attack D3 from C3 with 500")
    club.does("flo", "land 1000 from Bronze Fleet on E3\nreinforce D2 from E2 with 500")
    club.does("gus", "split 2000 from Cobalt Fleet as Scouts to C1")

    club.does("hal", "attack D2 from C2 with 1000\nready")
    club.does("ivy", "ready")
    club.does("jo", "land 1500 from Cobalt Fleet on E2\nready")
    club.does("ivy", "stand at D2 with 1200")

    club.does("kit", "attack D2 from C2 with 1000\nready")
    club.does("lee", "ready")
    club.does("max", "land 1500 from Cobalt Fleet on E2\nready")
    club.does("lee", "withdraw from D2 to D3")

    club.does("nat", "attack D2 from C2 with 1000\nready")
    club.does("oli", "attack C2 from D2 with 1000\nready")  # Bronze has the initiative, so Amber's attack lapses
    club.does("pia", "ready")
    club.does("nat", "stand")
    club.does("oli", "report win total\ncasualties\nScrap Mob, 60, destroyed\nend\nlosses 300 of Amber")


def leave_waiting(club):
    """Gives the mails whose keys must go on working."""
    club.does("ann", "I won")
    club.does("bo", "dispute we stopped at turn 4")
    club.does("pat", "report win")
    club.does("di", "add address di@work.example")
    club.reply("di@work.example", "confirm")
    revoked = club.mail("di")[-1]
    club.does("di", "new key")
    club.does("cy", "add address cy@work.example")
    mails = {
        "dispute": club.mail("ref", "needs your ruling")[-1],
        "new-address": club.mail("cy@work.example")[-1],
        "revoked": revoked,
        "second-key": club.mail("di")[-1],
        "challenge": club.write("bo", "create force Shroud\nsay to all: I was held", files={"a.txt": ROSTER.encode()}),
        "drastic": club.reply("sam", "say to all: Farewell\nresign\nstandings"),
    }
    club.drawing = False
    waiting = compose("ros", "say to all: I was in the inbox", answering=club.mail("ros", "Battle")[0])
    club.does("ann", "map\ndigest smf\npost battle 1")  # its jobs stay queued, and its confirmation unsent
    receive(club.app, Arrival(waiting, None, ADDRESS, None, "smtp"))
    return mails


def play(club):
    muster_node(club)
    for slug, players in {
        "orders": ("ed", "flo", "gus"),
        "stand": ("hal", "ivy", "jo"),
        "withdraw": ("kit", "lee", "max"),
        "fought": ("nat", "oli", "pia"),
    }.items():
        muster_hex(club, slug, players)
    muster_tournament(club)
    club.wait(days=7, hours=1)
    club.mail()
    seal_orders(club)
    return leave_waiting(club)


def main():
    out = FOLDER / f"season-{FORMAT}"
    out.mkdir()
    with tempfile.TemporaryDirectory() as folder:
        with closing(Club(Path(folder), drawing=True)) as club:
            for name, mail in play(club).items():
                (out / f"{name}.eml").write_bytes(mail.raw)
        dump(Path(folder), out / "home.sql")
    for place, (source, old, new) in OVERRIDES.items():
        copy = out / "templates" / place
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text((BUILT_IN / source).read_text(encoding="utf-8").replace(old, new), encoding="utf-8")
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(BUILT_IN, Path(folder, "all"), ignore=shutil.ignore_patterns("*.py", "__pycache__"))
        shutil.make_archive(str(out / "all-templates"), "zip", Path(folder, "all"))


if __name__ == "__main__":
    main()
