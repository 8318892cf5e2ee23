"""A referee's orders about the campaign, its armies and its turn."""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from engine.core.options import spell_name
from engine.hex.state import HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, armies_in, is_loose
from parser.english.interpreter.readers.pauses import with_its_end
from parser.english.interpreter.readers.rulings import extensions_in
from parser.english.interpreter.situation import Situation


class _Switch(NamedTuple):
    """An order that has nothing to fill in."""

    order: str
    verb: str
    object: str  # said with it, or else the verb must stand alone
    needs_object: bool = False


_SWITCHES = (
    _Switch("start", "start", "campaign"),
    _Switch("pause", "pause", "campaign"),
    _Switch("resume", "resume", "campaign"),
    _Switch("close step", "close_step", "step", needs_object=True),
    _Switch("finish", "final_table", "final_table"),
    _Switch("end campaign", "end", "campaign", needs_object=True),
)

_WHAT_ONE_LEAVES = ("club", "group", "us", "list", "game", "good", "altogether")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    if not situation.is_referee:
        return
    for clause in text.clauses:
        for meaning in _switches(clause, situation):
            yield with_its_end(meaning, text, situation) if meaning.order == "pause" else meaning
        yield from _people(clause, text, situation)
        if clause.affirmed("roll_back") and (entries := clause.every("entry_number", "number")):
            yield Meaning(f"rollback to {entries[-1].value}", [clause], "rollback", is_doubtful=True)
    game, due = situation.campaign.game, situation.campaign.timers.get("step")
    if isinstance(game, HexGame):
        yield from _ready_for(text, situation)
        if due and not situation.campaign.battles:
            for clauses, days, is_doubtful in extensions_in(text, due.astimezone(situation.campaign.zone).date()):
                yield Meaning(
                    f"extend turn by {days} days", clauses, "extension", "anchored", is_doubtful, reads=("days", "date")
                )


def _switches(clause: Clause, situation: Situation) -> Iterator[Meaning]:
    for switch in _SWITCHES:
        verbs = [
            t
            for t in clause.affirmed(switch.verb)
            if not (t.text.endswith("s") and not t.text.endswith("ss") and " " not in t.text)
        ]
        verbs = [verb for verb in verbs if not any(one.text in ("a", "an") for one in clause.before(verb)[-1:])]
        has_object = any(
            term.means(switch.object)
            or (switch.object == "step" and term.means("ready", "this_turn") and "turn" in term.text)
            for term in clause.terms
        )
        is_ready_word = (
            switch.object == "step"
            and any("end" in t.text and "turn" in t.text for t in clause.affirmed("ready"))
            and not situation.me
        )
        if (
            not (verbs or is_ready_word)
            or (switch.needs_object and not has_object)
            or not situation.options.of(switch.order)
        ):
            continue
        strays = clause.strays(
            switch.verb,
            switch.object,
            "ready",
            "yes",
            "everyone",
            *(("until", "date", "days") if switch.order == "pause" else ()),
        )
        if (
            (not strays or (has_object and len(strays) <= 3))
            and not (clause.has("date", "days") and switch.order != "pause")
            and not clause.has("army")
        ):
            is_word = not has_object and verbs[0].text != switch.order and " " not in verbs[0].text
            # "I am taking a break" may not be about the campaign.
            is_personal = not has_object and any(term.text.split()[0] == "i" for term in clause.terms)
            yield Meaning(
                switch.order,
                [clause],
                "phase",
                "anchored" if has_object else "plain",
                bool(strays) or is_word or is_personal or clause.is_hedged,
                reads=("date", "days"),
            )
            return


def _people(clause: Clause, text: Text, situation: Situation) -> Iterator[Meaning]:
    addresses = [term.value for term in clause.affirmed("address")]
    earlier = [term for term in text.every("army") if term.start < clause.start and clause.has("them")]
    armies = [spell_name(army) for army in armies_in(clause.every("army") or earlier[-1:], situation)]
    is_doubtful = is_loose(
        [clause], "address", "invite", "campaign", "referee", "stand_down", "replace", "army", "kick"
    )
    if addresses and armies and clause.affirmed("replace"):
        yield Meaning(f"replace {armies[0]} with {addresses[0]}", [clause], "replace", is_doubtful=True)
    elif addresses and any(term.value is None for term in clause.every("referee")):
        for address in addresses:
            is_one = address in situation.campaign.setup.referees
            verb = "remove" if clause.has("stand_down") or (is_one and _takes_away(clause)) else "add"
            yield Meaning(f"{verb} referee {address}", [clause], address, is_doubtful=True)
    elif (
        addresses
        and not clause.is_signature
        and any(one.affirmed("invite") for one in text.clauses if one.start <= clause.start)
    ):
        asking = [one for one in text.clauses if one.has("invite") and not one.strays("invite", "campaign")]
        yield from (
            Meaning(f"invite {address}", [clause, *asking], address, "anchored", is_doubtful) for address in addresses
        )
    elif addresses and not any(one.strays("address") for one in text.clauses):  # a bare list
        yield from (Meaning(f"invite {address}", [clause], address, is_doubtful=True) for address in addresses)
    elif armies and _puts_an_army_out(clause):
        yield Meaning(
            f"retire army {armies[0]}",
            [clause],
            "retire",
            is_doubtful=True,
            others=[f"retire army {army}" for army in armies[1:]],
        )


def _puts_an_army_out(clause: Clause) -> bool:
    """The army itself, and nothing of its: not "Remove Ann's emblem", nor "Ann dropped her dice"."""
    verbs, strays = clause.affirmed("kick"), clause.strays("kick", "army", "campaign", "resign", "force")
    if not verbs or len(strays) > 1 or clause.has("node", "hex", "named_force", "named_fleet"):
        return False
    is_taken_from = any(one.means("from", "by") and after.means("army") for one, after in pairwise(clause.terms))
    return not is_taken_from and all(
        term.text in _WHAT_ONE_LEAVES or term.start < min(one.start for one in clause.every("kick", "army"))
        for term in strays
    )


def _takes_away(clause: Clause) -> bool:
    return clause.has("not", "kick", "resign") or any(term.text in ("off", "from") for term in clause.terms)


def _ready_for(text: Text, situation: Situation) -> Iterator[Meaning]:
    """ "Skip Ninth Legion this turn"."""
    for clause in text.clauses:
        named = (
            clause.every("army")
            or [term for term in text.every("army") if term.start < clause.start and clause.has("them")][-1:]
        )
        armies = [army for army in armies_in(named, situation) if not (situation.me and army == situation.me.name)]
        if (
            clause.affirmed("ready", "idle")
            and len(clause.strays("ready", "idle", "army", "on_behalf", "this_turn", "step")) <= 1
        ):
            is_doubtful = (
                is_loose([clause], "ready", "idle", "army", "on_behalf", "this_turn", "step")
                or not clause.has("army")
                or clause.has("is")
            )
            yield from (
                Meaning(f"as {spell_name(army)}: ready", [clause], f"ready {army}", "anchored", is_doubtful)
                for army in armies
            )
