"""What a battle's timers do when they fall due."""

from datetime import datetime
from functools import partial

from engine.core.battles.claims import agree_to_all, ask_referees, fill_missing_parts
from engine.core.battles.pairing import notify_side, notify_sides
from engine.core.battles.settlement import rolled, settle, settle_if_agreed
from engine.core.ending import lapse_battle
from engine.core.lifecycle.todo import request_todo
from engine.core.outputs.battle_events import ReportStands, Unanswered
from engine.core.outputs.games import DateReminder
from engine.core.outputs.notices import BattleReminder, News, ReportNotice
from engine.core.state import Battle
from engine.core.transition import AnyTransition


def fire_battle_timers(transition: AnyTransition, instant: datetime) -> None:
    expired = []
    for battle in list(transition.campaign.battles.values()):
        due = {name for name, moment in battle.timers.items() if moment <= instant}
        battle.timers = {name: moment for name, moment in battle.timers.items() if name not in due}
        if "expire" in due and battle.is_challenge:
            notify_sides(transition, battle, partial(News, events=[lapse_battle(transition, battle)]))
        elif "expire" in due:
            expired.append(battle)
        elif due & {"eve", "morrow"}:
            if not transition.is_overtaken(battle.timers.get("morrow") or battle.deadline):
                notify_sides(transition, battle, partial(DateReminder, is_past="morrow" in due))
        elif due & {"half_time", "last_call"}:
            if not transition.is_overtaken(battle.timers.get("last_call") or battle.deadline):
                notify_sides(transition, battle, BattleReminder)
        elif due and battle.id in transition.campaign.battles:
            _on_report_timer(transition, battle, due)
    if expired:
        settle(transition, *[rolled(transition, battle) for battle in expired])


def _on_report_timer(transition: AnyTransition, battle: Battle, due: set[str]) -> None:
    if "annexes" in due:
        fill_missing_parts(transition, battle)
    if "stand" in due:
        transition.emit(ReportStands(battle=battle.id))  # C18
        agree_to_all(battle)
    if battle.dispute is None and settle_if_agreed(transition, battle):
        return
    if "nudge" in due and not transition.is_overtaken(battle.deadline):
        for army in battle.sides:
            if battle.awaits(army) or battle.lacks_any(transition.rules.report_parts(battle)):
                notify_side(transition, battle, army, partial(ReportNotice, reminder=True))
    if "ask_referees" in due:
        battle.overdue = True
        transition.emit(Unanswered(battle=battle.id))
        ask_referees(transition, battle)
    if "chase" in due:
        battle.timers["chase"] = transition.after(transition.setup.settings.chase_days)
        request_todo(transition)
