"""A step waits for an army that is away (H28)."""

from engine.core.days import ONE_DAY
from engine.core.ids import ArmyName
from engine.core.outputs.notices import News
from engine.hex.outputs.events import StepHeld
from engine.hex.readiness import in_play, waiting_for
from engine.hex.state import HexTransition


def hold_step(transition: HexTransition) -> None:
    """Move the deadline of a step that is under way, and tell those whom it binds."""
    if held := wait_for_absentees(transition):
        armies = transition.campaign.armies
        transition.notify([armies[name].player for name in in_play(transition.campaign) if name != held.army], News())


def wait_for_absentees(transition: HexTransition) -> StepHeld | None:
    campaign, game = transition.campaign, transition.game
    absences = [(campaign.armies[name].away_until, name) for name in _concerned(transition)]
    returns = [(until, name) for until, name in absences if until and until > transition.clock_time]
    if not returns or game.step is None or "step" not in campaign.timers:
        return None
    back, army = max(returns)
    deadline = transition.put_off(back, ONE_DAY)
    if deadline <= campaign.timers["step"]:
        return None
    campaign.timers |= {"step": deadline, "nudge": back}
    held = StepHeld(turn=game.turn, step=game.step, army=army, deadline=deadline)
    transition.emit(held)
    return held


def _concerned(transition: HexTransition) -> list[ArmyName]:
    """Every defender counts, or the deadline would tell whose sealed answer is in."""
    if transition.game.step == "answers":
        return [assault.defender for assault in transition.game.assaults]
    return waiting_for(transition)
