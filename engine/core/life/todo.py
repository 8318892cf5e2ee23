"""The referees' to-do mail: everything that waits for them, at most once a day."""

from typing import Any

from engine.core.battles.choosing import judges
from engine.core.battles.pairing import about
from engine.core.days import ONE_DAY
from engine.core.play import AnyPlay
from engine.core.state import Army


def request_todo(play: AnyPlay) -> None:
    sent = play.campaign.todo_sent
    play.campaign.timers["todo"] = max(play.now, sent + ONE_DAY) if sent else play.now


def send_todo(play: AnyPlay) -> None:
    for referee in play.setup.referees:
        waiting = waiting_for(play, referee)
        battles = waiting["disputes"]
        if battles or waiting["silent"]:
            play.campaign.todo_sent = play.now
            play.tell(referee, "todo", about(play, battles[0]) if len(battles) == 1 else None, **waiting)


def waiting_for(play: AnyPlay, referee: str) -> dict[str, Any]:
    campaign = play.campaign
    disputes = [b for b in campaign.battles.values() if b.with_referees and referee in judges(campaign, b)]
    return {"disputes": disputes, "silent": [army for army in campaign.active_armies if army.silence_reported]}


def notice_silence(play: AnyPlay) -> None:
    """C17. A player who said that they would be away is not silent."""
    longest = play.setup.settings.silent_days * ONE_DAY
    for army in play.campaign.active_armies:
        away = army.away_until is not None and army.away_until > play.now
        if not army.silence_reported and not away and play.game_time - army.heard >= longest:
            army.silence_reported = True
            request_todo(play)


def hear_from(play: AnyPlay, army: Army) -> None:
    army.heard = play.game_time
    army.silence_reported = False
