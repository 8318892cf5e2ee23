"""What happens when something is said of a battle: it is settled, or someone is asked to answer."""

from collections.abc import Iterable

from engine.core.battles.pairing import about, notify_army, notify_side, notify_sides, stop_clock
from engine.core.battles.selection import judges
from engine.core.battles.settlement import settle_if_agreed
from engine.core.ids import ArmyName
from engine.core.outputs.notices import DisputeNotice, ReportNotice
from engine.core.results import GameScore, Outcome, ReportPart
from engine.core.state import Battle
from engine.core.transition import AnyTransition


def game_score(typed: tuple[int, int] | None, outcome: Outcome, *, is_attacker_first: bool = True) -> GameScore | None:
    """The winner has the higher figure, since people say "I lost 45-30" as readily as "30-45" (C30)."""
    if typed is None:
        return None
    first, second = typed if outcome == "draw" else sorted(typed, reverse=True)
    return (first, second) if (is_attacker_first if outcome == "draw" else outcome == "attacker") else (second, first)


def await_answer(transition: AnyTransition, battle: Battle) -> None:
    """A report is new or has changed: stop the battle's clock and give the opponent time to answer (C12, C13)."""
    if battle.dispute is not None:
        return  # changing a report does not take it away from the referees
    settings = transition.setup.settings
    parts_due = battle.timers.get("annexes") or transition.after(settings.answer_days)  # from the first report
    stop_clock(transition, battle)
    battle.overdue = False
    battle.timers = {
        "nudge": transition.after(settings.answer_days / 2),
        "ask_referees": transition.after(settings.answer_days),
    }
    if settings.auto_approve_days:
        battle.timers["stand"] = transition.after(settings.auto_approve_days)
    if battle.lacks_any(transition.rules.report_parts(battle)):
        battle.timers["annexes"] = parts_due


def pass_on(transition: AnyTransition, battle: Battle, changed_by: ArmyName | None) -> None:
    """Settle the battle if all is agreed, or else show it as it now stands to those who did not change it."""
    if settle_if_agreed(transition, battle):
        return
    if changed_by is None:
        notify_sides(transition, battle, ReportNotice)
        return
    notify_side(transition, battle, battle.opponent_of(changed_by), ReportNotice)
    for army in battle.armies_with(changed_by):
        if army != transition.army.name:
            notify_army(transition, battle, army, ReportNotice)
    if battle.dispute is not None:
        ask_referees(transition, battle)


def file_report_part(
    transition: AnyTransition, battle: Battle, name: str, part: ReportPart, also_agreed: Iterable[ArmyName]
) -> None:
    """File a further part of a report. A referee's needs no approval."""
    by = part.by
    part.agreed = sorted({*(battle.sides if by is None else [by]), *also_agreed})
    battle.annexes[name] = part
    if battle.report is not None and part.is_partial:
        battle.timers.setdefault("annexes", transition.after(transition.setup.settings.answer_days))
    if battle.report is not None and not battle.annexes[name].stands and "ask_referees" not in battle.timers:
        await_answer(transition, battle)
    pass_on(transition, battle, by)


def fill_missing_parts(transition: AnyTransition, battle: Battle) -> None:
    """A part that never came is empty, and the rule set says what that counts as. A partial one is all there is."""
    for name in transition.rules.report_parts(battle):
        if name not in battle.annexes:
            battle.annexes[name] = ReportPart(by=None, entry=battle.entry, agreed=list(battle.sides), content={})
        battle.annexes[name].is_partial = False


def agree_to_all(battle: Battle) -> None:
    for claim in battle.claims:
        claim.agreed = list(battle.sides)
    for part in battle.annexes.values():
        part.is_partial = False


def ask_referees(transition: AnyTransition, battle: Battle) -> None:
    battle.timers.pop("nudge", None)
    battle.timers.pop("ask_referees", None)
    battle.timers["chase"] = transition.after(transition.setup.settings.chase_days)
    transition.notify(judges(transition.campaign, battle), DisputeNotice(battle=battle), about(transition, battle))
