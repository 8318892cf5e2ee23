"""What happens when something is said of a battle: it is settled, or someone is asked to answer."""

from typing import Any

from engine.core.battles.choosing import judges
from engine.core.battles.pairing import about, stop_clock, tell_side, tell_sides
from engine.core.battles.settling import settle_if_agreed
from engine.core.play import AnyPlay
from engine.core.state import Annex, Battle


def await_answer(play: AnyPlay, battle: Battle) -> None:
    """A report is new or has changed: stop the battle's clock and give the opponent time to answer (C12, C13)."""
    if battle.dispute is not None:
        return  # changing a report does not take it away from the referees
    settings = play.setup.settings
    annexes_due = battle.timers.get("annexes") or play.after(settings.answer_days)  # counted from the first report
    stop_clock(play, battle)
    battle.overdue = False
    battle.timers = {"nudge": play.after(settings.answer_days / 2), "ask_referees": play.after(settings.answer_days)}
    if settings.auto_approve_days:
        battle.timers["stand"] = play.after(settings.auto_approve_days)
    if len(battle.annexes) < len(play.rules.annexes(battle)):
        battle.timers["annexes"] = annexes_due


def pass_on(play: AnyPlay, battle: Battle, changed_by: str | None) -> None:
    """Settle the battle if all is agreed, or else show it as it now stands to those who did not change it."""
    if settle_if_agreed(play, battle):
        return
    if changed_by is None:
        tell_sides(play, battle, "report")
        return
    tell_side(play, battle, battle.opponent_of(changed_by), "report")
    if battle.dispute is not None:
        ask_referees(play, battle)


def file_annex(play: AnyPlay, battle: Battle, name: str, content: dict[str, Any], by: str | None) -> None:
    """File a further part of a report. A referee's needs no approval, and two that match approve each other."""
    earlier = battle.annexes.get(name)
    agreed = set(battle.sides) if by is None else {by}
    if earlier is not None and earlier.content == content:
        agreed.update(earlier.agreed)
    battle.annexes[name] = Annex(by=by, entry=play.entry.number, agreed=sorted(agreed), content=content)
    if battle.report is not None and not battle.annexes[name].stands and "ask_referees" not in battle.timers:
        await_answer(play, battle)
    pass_on(play, battle, by)


def fill_missing_annexes(play: AnyPlay, battle: Battle) -> None:
    """A part that never came is empty, and the rule set says what that counts as."""
    for name in play.rules.annexes(battle):
        if name not in battle.annexes:
            battle.annexes[name] = Annex(by=None, entry=battle.entry, agreed=list(battle.sides), content={})


def agree_to_all(battle: Battle) -> None:
    for claim in battle.claims:
        claim.agreed = list(battle.sides)


def ask_referees(play: AnyPlay, battle: Battle) -> None:
    battle.timers.pop("nudge", None)
    battle.timers.pop("ask_referees", None)
    battle.timers["chase"] = play.after(play.setup.settings.chase_days)
    play.tell(judges(play.campaign, battle), "dispute", about(play, battle), battle=battle)
