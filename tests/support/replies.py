"""Scenes in which someone is about to reply, and a judge of what their reply does to the game.

A case has a `scene`, the `text` of the reply, and `want`: the exact orders that it means, a list if several readings
are fair, "@referee" if it should reach the referee, or null if it should change nothing. The cases are invented and
model-labelled.
"""

import json
import re
import sqlite3
from collections import Counter
from contextlib import closing
from datetime import UTC, datetime
from functools import cache
from pathlib import Path

import msgspec
from sqlalchemy import func, select

from gateway.storage import tables
from tests.support.club import CAMPAIGNS, Club, address_of

CASES = Path(__file__).parents[1] / "replies"
NAMES = {
    "ann": "Ann Reed",
    "bob": "Bob Hale",
    "cy": "Cy Okoro",
    "di": "Di Marsh",
    "ed": "Ed Lund",
    "dave": "Dave Price",
}
_REFEREE = "dave@club.example"
ROSTER = "HQ: Gear Baron, 200\nTroops: Scrap Mob, 400\nTroops: Rivet Guard, 400\nend"
_NO_PART_OF_THE_GAME = {"last_entry", "entry", "first_entry", "heard", "text", "reason", "number", "last_sealed"}
_NO_PART_OF_THE_GAME |= {"models", "score"}  # a case's `want` leaves these out


def cases_in(file):
    return [json.loads(line) for line in Path(file).read_text(encoding="utf-8").splitlines()]


def address_in_scene(who):
    return _REFEREE if who == "dave" else address_of(who)


def _words(text):
    return " ".join(re.findall(r"\w+", text.casefold()))


class Table(Club):
    """A club that can be put back as it was."""

    jobs = 0  # maps and digests that were asked for, which are not drawn

    def say(self, who, text, answering=None):
        mail = answering or self.latest(who, is_answer=False)
        headers = {"From": f"{NAMES[who]} <{address_in_scene(who)}>"}
        return self.write(address_in_scene(who), text, answering=mail, headers=headers)

    def mail(self, who=None, subject=""):
        with self.app.database.reading() as connection:
            self.jobs += connection.scalar(select(func.count()).select_from(tables.jobs))
        return super().mail(who, subject)

    def order(self, who, text):
        return self.send(address_in_scene(who), text)

    def latest(self, who, *, is_answer):
        mails = [mail for mail in self.mail(address_in_scene(who)) if "+" in str(mail.message["Reply-To"])]
        return ([mail for mail in mails if mail.subject.startswith("Re:") == is_answer] or mails)[-1]

    def save(self):
        mails, copy = list(self.mail()), sqlite3.connect(":memory:")
        with closing(sqlite3.connect(self.home / "fieldpost.db")) as database:
            database.backup(copy)
        return copy, mails, self.now

    def restore(self, saved):
        self.mail()
        copy, mails, self.now = saved
        self._mail, self.jobs = list(mails), 0
        with closing(sqlite3.connect(self.home / "fieldpost.db")) as database:
            copy.backup(database)

    @property
    def game(self):
        return _essentials(msgspec.to_builtins(self.campaign))


def _essentials(value):
    if isinstance(value, dict):
        return {str(key).casefold(): _essentials(one) for key, one in value.items() if key not in _NO_PART_OF_THE_GAME}
    if isinstance(value, list | tuple):
        return sorted((_essentials(one) for one in value), key=str)
    # A case calls a new fleet Second where the reply gives it no name.
    return value.casefold().replace("outriders", "second") if isinstance(value, str) else value


class Scene:
    def __init__(self, table, who, *, is_answer=False):
        self.table, self.who, self.saved = table, who, table.save()
        self.mail = table.latest(who, is_answer=is_answer)
        self.game = table.game

    def reply(self, text):
        self.table.restore(self.saved)
        return self.table.say(self.who, text, self.mail)

    @cache  # noqa: B019 (a scene lasts as long as the tests)
    def effect_of(self, want):
        """The game afterwards, and the lines that only such an answer has."""
        usual = set(self.reply("zqx").text.splitlines())
        if want == "confirm":
            answer = self.reply(want).text
        else:
            self.table.restore(self.saved)
            answer = self.table.order(self.who, want)[1]
        return self.table.game, {line for line in answer.splitlines() if len(line.split()) > 2} - usual

    def judge(self, text, want):
        """One of done, asked, missed, left alone, needless question and wrong."""
        wants = [want] if isinstance(want, str) else want or []
        effects = [self.effect_of(one) for one in wants if one != "@referee"]
        answer = self.reply(text)
        if self._is_right(text, wants, effects, answer):
            return "done"
        if self.table.game != self.game:
            return "wrong"
        if answer is not None:
            answer = self.table.say(self.who, "yes", answer)
        if not wants:
            return "left alone" if self.table.game == self.game else "needless question"
        return "asked" if self._is_right(text, wants, effects, answer) else "missed"

    def _is_right(self, text, wants, effects, answer):
        game, said = self.table.game, _words(answer.text if answer else "")
        for expected, lines in effects:
            is_told = self.table.jobs or sum(_words(line) in said for line in lines) >= 0.6 * len(lines)
            if game == expected and (game != self.game or is_told):
                return True
        return "@referee" in wants and game == self.game and self._reaches_referee(text)

    def _reaches_referee(self, text):
        saved = self.table.save()
        self.table.wait(days=1)
        reaches = any(_words(text) in _words(mail.text) for mail in self.table.mail(_REFEREE))
        self.table.restore(saved)
        return reaches


def founded(folder, slug, armies, more=""):
    table = Table(folder / slug)
    table.now = datetime(2027, 3, 1, 10, tzinfo=UTC)
    table.create(slug, more=more, text=(CAMPAIGNS / f"{slug}.toml").read_text().replace("ref@club.example", _REFEREE))
    table.say("dave", "\n".join(f"invite {address_in_scene(who)}" for who in [*armies, "di"]))
    for who, army in armies.items():
        table.say(who, f"join {slug} as {army}")
    return table


def _node_scenes(folder):
    armies = {"ann": "Rust Host playing Grubs", "bob": "Iron Choir playing Vestals", "cy": "Pale Court playing Sylphs"}
    table = founded(folder, "marches", armies)
    yield "invitation", Scene(table, "di")
    table.say("dave", "start")
    forces = ("bob", "Plainsong", "Old Sorrow"), ("cy", "The Cortege", "Tallow"), ("ann", "First Spear", "Meridian")
    for who, force, city in forces:
        table.say(who, f"create force {force}\n{ROSTER}\ndeploy {force} to {city}")
    yield "march", (march := Scene(table, "ann", is_answer=True))
    table.say("ann", "resign")
    yield "resigning", Scene(table, "ann", is_answer=True)
    table.restore(march.saved)
    table.order("bob", "move Plainsong to Salt Flats, Meridian")
    yield "pairing", Scene(table, "ann")
    yield "refereeing", Scene(table, "dave")
    table.say("ann", "I won")
    yield "report", Scene(table, "bob")
    table.say("bob", "dispute we stopped at turn 4 and I was ahead")
    yield "dispute", Scene(table, "dave")


def _hex_scenes(folder):
    armies = {
        "cy": "Hive Kraken playing Mandibles",
        "bob": "Pale Court playing Sylphs",
        "ed": "Ninth Legion playing Marines",
    }
    table = founded(folder, "lantern", armies)
    table.order("dave", "start")
    table.order("cy", "land 3000 from Hive Kraken Fleet on F6\nreinforce G7 from F6 with 1375\nready")
    table.order("bob", "land 1600 from Pale Court Fleet on G8\nready")
    table.order("ed", "ready")
    yield "turn", (turn := Scene(table, "cy"))
    yield "hex-refereeing", Scene(table, "dave")
    for who, text in (("bob", "attack G7 from G8 with 1000\nready"), ("cy", "ready"), ("ed", "ready")):
        table.order(who, text)
    yield "attacked", Scene(table, "cy")
    table.restore(turn.saved)
    table.say("cy", "attack G8 from G7 with 1200")
    yield "filed", Scene(table, "cy", is_answer=True)
    for who, text in (("cy", "ready"), ("bob", "ready"), ("ed", "ready"), ("bob", "stand")):
        table.order(who, text)
    yield "hex-pairing", Scene(table, "cy")
    table.say("cy", "report win total\nlosses 200")
    yield "hex-report", Scene(table, "bob")


def scenes_in(folder):
    return dict([*_node_scenes(folder), *_hex_scenes(folder)])


def summary(cases, verdicts):
    count, meant = Counter(verdicts), sum(bool(case["want"]) for case in cases)
    return (
        f"of {meant} meant to act: {count['done']} done, {count['asked']} asked; "
        f"of {len(cases) - meant} not: {count['needless question']} needless questions; of all: {count['wrong']} wrong"
    )
