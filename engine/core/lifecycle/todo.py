"""The referees' to-do mail: everything that waits for them, at most once a day."""

from typing import TypedDict

from engine.core.battles.pairing import about
from engine.core.battles.selection import judges
from engine.core.days import ONE_DAY
from engine.core.ids import PersonId
from engine.core.outputs.notices import TodoNotice
from engine.core.state import Army, Battle
from engine.core.transition import AnyTransition


class Waiting(TypedDict):
    disputes: list[Battle]
    silent: list[Army]


def request_todo(transition: AnyTransition) -> None:
    sent = transition.campaign.todo_sent
    transition.campaign.timers["todo"] = max(transition.now, sent + ONE_DAY) if sent else transition.now


def send_todo(transition: AnyTransition) -> None:
    for referee in transition.setup.referees:
        waiting = waiting_for(transition, referee)
        battles = waiting["disputes"]
        if battles or waiting["silent"]:
            transition.campaign.todo_sent = transition.now
            transition.notify(
                referee, TodoNotice(**waiting), about(transition, battles[0]) if len(battles) == 1 else None
            )


def waiting_for(transition: AnyTransition, referee: PersonId) -> Waiting:
    campaign = transition.campaign
    disputes = [b for b in campaign.battles.values() if b.with_referees and referee in judges(campaign, b)]
    return {"disputes": disputes, "silent": [army for army in campaign.active_armies if army.silence_reported]}


def notice_silence(transition: AnyTransition) -> None:
    """C17, at each midnight. The count starts again after an absence, and stands still while others are awaited."""
    campaign = transition.campaign
    for army in campaign.active_armies:
        back = army.away_until - campaign.paused_for if army.away_until else army.heard
        if army.silence_reported or back > transition.game_time:
            continue
        if _waits_for_others(transition, army):
            army.days_waited += 1
        elif (
            transition.game_time - max(army.heard, back)
            >= (campaign.setup.settings.silent_days + army.days_waited) * ONE_DAY
        ):
            army.silence_reported = True
            request_todo(transition)


def _waits_for_others(transition: AnyTransition, army: Army) -> bool:
    battles = transition.campaign.battles_of(army.name)
    if not battles:
        return transition.rules.has_nothing_to_do(transition, army)
    return all(_has_done_its_part(army, battle) for battle in battles)


def _has_done_its_part(army: Army, battle: Battle) -> bool:
    """Whoever has written since a pairing, or brought it about, may well be waiting for the game."""
    if battle.report is None:
        return battle.opened_by == army.name or (battle.opened is not None and army.heard > battle.opened)
    return not battle.awaits(army.name) or (
        battle.dispute is not None and battle.dispute.by == battle.side_of(army.name)
    )


def hear_from(transition: AnyTransition, army: Army) -> None:
    army.heard = transition.game_time
    army.silence_reported = False
    army.days_waited = 0
