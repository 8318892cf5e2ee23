"""A referee's orders about the campaign, its armies and its turn."""

from collections.abc import Iterator
from typing import NamedTuple

from engine.core.options import spell_name
from engine.hex.state import HexGame
from parser.english.interpreter.clauses import Clause
from parser.english.interpreter.meanings import Meaning, Text, armies_in, corrected, is_loose, with_fragments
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
_GIVING = ("give", "dock", "number", "ap", "vp", "story", "army", "everyone", "both", "correction", "points")


def read(text: Text, situation: Situation) -> Iterator[Meaning]:
    if not situation.is_referee:
        return
    yield from _gifts(text, situation)
    for clause in text.clauses:
        yield from _switches(clause, situation)
        yield from _people(clause, text, situation)
        if clause.affirmed("roll_back") and (entries := clause.every("entry_number", "number")):
            yield Meaning(f"rollback to {entries[-1].value}", [clause], "rollback", is_doubtful=True)
    game, due = situation.campaign.game, situation.campaign.timers.get("step")
    if isinstance(game, HexGame):
        yield from _ready_for(text, situation)
        if due and not situation.campaign.battles:
            for clauses, days, is_doubtful in extensions_in(text, due.astimezone(situation.campaign.zone).date()):
                yield Meaning(f"extend turn by {days} days", clauses, "extension", "anchored", is_doubtful)


def _switches(clause: Clause, situation: Situation) -> Iterator[Meaning]:
    for switch in _SWITCHES:
        verbs = [t for t in clause.affirmed(switch.verb) if not (t.text.endswith("s") and " " not in t.text)]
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
            switch.verb, switch.object, "ready", "yes", *(("until", "date", "days") if switch.order == "pause" else ())
        )
        if (
            (not strays or (has_object and len(strays) <= 3))
            and not (clause.has("date", "days") and switch.order != "pause")
            and not clause.has("army")
        ):
            is_word = not has_object and verbs[0].text != switch.order
            is_dated = clause.has("date") and not clause.has("until")
            yield Meaning(
                switch.order,
                [clause],
                "phase",
                "anchored" if has_object else "plain",
                bool(strays) or is_word or is_dated or clause.is_hedged,
            )
            return


def _gifts(text: Text, situation: Situation) -> Iterator[Meaning]:
    """ "Give Ann and Bob 5 AP each", "3 VP to Iron Choir for the paint job"."""
    for group in with_fragments(
        text, ("ap", "vp"), ("army", "everyone"), ("give", "dock", "both", "correction", "number")
    ):
        for clause in (one for one in group if one.has("ap", "vp")):
            unit = clause.every("ap", "vp")[0]
            own = [one for one in group if one is clause or not one.has("ap", "vp")]
            amounts, is_changed = corrected(own, "number")
            reason = next(
                (
                    t
                    for t in clause.after(unit)
                    if t.text in ("for", "because")
                    and any(not one.is_neutral and not one.means("army", "everyone") for one in clause.after(t)[:2])
                ),
                None,
            )
            terms = [
                term
                for one in own
                for term in one.terms
                if reason is None or not reason.start <= term.start <= clause.end
            ]
            armies = [spell_name(army) for army in armies_in(terms, situation)]
            is_ambiguous = any(len(term.value) > 1 for term in terms if term.means("army"))
            if not armies and any(term.means("everyone") for term in terms):
                armies = ["all"] if unit.means("ap") else [spell_name(a.name) for a in situation.campaign.active_armies]
            if not (amounts and armies and clause.asserts(unit)) or clause.denies(unit):
                continue
            is_docked = any(
                (term.means("dock") and not term.is_neutral) or term.means("from") for term in terms
            ) or text.typed[: amounts[-1].start].endswith(" -")
            amount = amounts[-1].value * (-1 if is_docked else 1)
            why = f" for {text.typed[reason.end : clause.end].strip()}" if reason and unit.means("vp") else ""
            story = " story" if any(term.means("story") for term in terms) else ""
            orders = [
                f"give {amount} ap to {army}" if unit.means("ap") else f"award {amount}{story} vp to {army}{why}"
                for army in armies
            ]
            is_doubtful = (
                is_changed
                or len(amounts) > 1
                or clause.is_hedged
                or any(not t.is_neutral and not t.means(*_GIVING) for t in terms)
            )
            is_doubtful |= any(term.text in ("has", "have") for term in terms) or is_docked
            if is_ambiguous:
                yield Meaning(orders[0], own, orders[0], "anchored", True, orders[1:])
            else:
                yield from (
                    Meaning(
                        order, own, f"{unit.text} {army}", "anchored", is_doubtful, reads=("ap", "vp", "number", "army")
                    )
                    for order, army in zip(orders, armies, strict=True)
                )


def _people(clause: Clause, text: Text, situation: Situation) -> Iterator[Meaning]:
    addresses = [term.value for term in clause.affirmed("address")]
    armies = [spell_name(army) for army in armies_in(clause.every("army"), situation)]
    is_doubtful = is_loose(
        [clause], "address", "invite", "campaign", "referee", "stand_down", "replace", "army", "kick"
    )
    if addresses and armies and clause.affirmed("replace"):
        yield Meaning(f"replace {armies[0]} with {addresses[0]}", [clause], "replace", is_doubtful=True)
    elif addresses and any(term.value is None for term in clause.every("referee")):
        verb = "remove" if clause.has("stand_down") else "add"
        yield from (Meaning(f"{verb} referee {address}", [clause], address, is_doubtful=True) for address in addresses)
    elif (
        addresses
        and not clause.is_signature
        and any(one.affirmed("invite") for one in text.clauses if one.start <= clause.start)
    ):
        asking = [one for one in text.clauses if one.has("invite") and not one.strays("invite", "campaign")]
        yield from (
            Meaning(f"invite {address}", [clause, *asking], address, "anchored", is_doubtful) for address in addresses
        )
    elif armies and clause.affirmed("kick") and len(clause.strays("kick", "army", "campaign", "resign")) <= 1:
        yield Meaning(
            f"retire army {armies[0]}",
            [clause],
            "retire",
            is_doubtful=True,
            others=[f"retire army {army}" for army in armies[1:]],
        )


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
