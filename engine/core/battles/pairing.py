"""Opening a battle, and the clock that runs until it is reported."""

from datetime import datetime, timedelta

from engine.core.days import ONE_DAY
from engine.core.events import About
from engine.core.play import AnyPlay
from engine.core.setup import Mission
from engine.core.state import Battle


def open_battle(
    play: AnyPlay, *, place: str, attacker: str, defender: str, mission: Mission, points: int, days: int
) -> Battle:
    """Put a battle on the books. The rule set notes its own details, and then calls `send_pairing`."""
    campaign = play.campaign
    campaign.last_battle += 1
    battle = campaign.battles[campaign.last_battle] = Battle(
        id=campaign.last_battle,
        entry=play.entry.number,
        place=place,
        attacker=attacker,
        defender=defender,
        mission=mission,
        points=points,
    )
    absences = [campaign.armies[army].away_until or play.clock_time for army in battle.sides]
    set_deadline(play, battle, play.after(days) + (max(*absences, play.clock_time) - play.clock_time))  # C17
    play.emit("battle_opened", **battle_facts(battle), deadline=battle.deadline)
    return battle


def send_pairing(play: AnyPlay, battle: Battle) -> None:
    tell_sides(play, battle, "pairing", **play.rules.briefing(play.campaign, battle))


def battle_facts(battle: Battle) -> dict[str, str | int]:
    return {
        "battle": battle.id,
        "place": battle.place,
        "attacker": battle.attacker,
        "defender": battle.defender,
        "mission": battle.mission.name,
        "points": battle.points,
    }


def tell_sides(play: AnyPlay, battle: Battle, kind: str, /, **facts: object) -> None:
    for army in battle.sides:
        tell_side(play, battle, army, kind, **facts)


def tell_side(play: AnyPlay, battle: Battle, army: str, kind: str, /, **facts: object) -> None:
    armies = play.campaign.armies
    opponent = armies[battle.opponent_of(army)]
    play.tell(armies[army].player, kind, about(play, battle), battle=battle, opponent=opponent, **facts)


def about(play: AnyPlay, battle: Battle) -> About:
    return About(battle.id, play.entry.number if battle.claims else None)


def set_deadline(play: AnyPlay, battle: Battle, deadline: datetime) -> None:
    """Start the battle's clock, with its two reminders (C16). In closing no battle is rolled, so none runs (C8)."""
    start = play.after(0)
    reminders = {
        "half_time": start + (deadline - start) / 2,
        "last_call": deadline - play.setup.settings.last_call_days * ONE_DAY,
    }
    timers = {name: due for name, due in reminders.items() if due > start} | {"expire": deadline}
    battle.timers = {} if play.campaign.is_closing else timers
    battle.time_left = None


def stop_clock(play: AnyPlay, battle: Battle) -> None:
    if expires := battle.timers.get("expire"):
        battle.time_left = expires - play.clock_time
    battle.timers = {}


def postpone(play: AnyPlay, battle: Battle, delay: timedelta) -> None:
    if expires := battle.timers.get("expire"):
        set_deadline(play, battle, expires + delay)
        return
    if battle.time_left is not None:
        battle.time_left += delay
    if not battle.with_referees:
        battle.timers = {name: due + delay for name, due in battle.timers.items()}
