"""What a battle's timers do when they fall due."""

from datetime import datetime

from engine.core.battles.claims import agree_to_all, ask_referees, fill_missing_annexes
from engine.core.battles.pairing import tell_side, tell_sides
from engine.core.battles.settling import rolled, settle, settle_if_agreed
from engine.core.life.todo import request_todo
from engine.core.play import AnyPlay
from engine.core.state import Battle


def ring_battle_timers(play: AnyPlay, instant: datetime) -> None:
    expired = []
    for battle in list(play.campaign.battles.values()):
        due = {name for name, moment in battle.timers.items() if moment <= instant}
        battle.timers = {name: moment for name, moment in battle.timers.items() if name not in due}
        if "expire" in due:
            expired.append(battle)
        elif due & {"half_time", "last_call"}:
            tell_sides(play, battle, "reminder")
        elif due and battle.id in play.campaign.battles:
            _ring_for_report(play, battle, due)
    if expired:
        settle(play, *[rolled(play, battle) for battle in expired])


def _ring_for_report(play: AnyPlay, battle: Battle, due: set[str]) -> None:
    if "annexes" in due:
        fill_missing_annexes(play, battle)
    if "stand" in due:
        play.emit("stands", battle=battle.id)  # C18
        agree_to_all(battle)
    if battle.dispute is None and settle_if_agreed(play, battle):
        return
    if "nudge" in due:
        for army in battle.sides:
            if battle.awaits(army) or len(battle.annexes) < len(play.rules.annexes(battle)):
                tell_side(play, battle, army, "report", reminder=True)
    if "ask_referees" in due:
        battle.overdue = True
        play.emit("unanswered", battle=battle.id)
        ask_referees(play, battle)
    if "chase" in due:
        battle.timers["chase"] = play.after(play.setup.settings.chase_days)
        request_todo(play)
