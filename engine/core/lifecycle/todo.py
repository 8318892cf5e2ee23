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
    """C17. A player who said that they would be away is not silent."""
    longest = transition.setup.settings.silent_days * ONE_DAY
    for army in transition.campaign.active_armies:
        away = army.away_until is not None and army.away_until > transition.now
        if not army.silence_reported and not away and transition.game_time - army.heard >= longest:
            army.silence_reported = True
            request_todo(transition)


def hear_from(transition: AnyTransition, army: Army) -> None:
    army.heard = transition.game_time
    army.silence_reported = False
