"""Going back to an earlier state."""

from msgspec.structs import replace

from engine.core.events import Record
from engine.core.lifecycle.phases import stop_clocks
from engine.core.lifecycle.wrong_clock import no_later_than
from engine.core.names import match
from engine.core.outputs.events import RolledBack
from engine.core.outputs.notices import RollbackNotice
from engine.core.outputs.replies import Voided
from engine.core.renaming import changes_since, renamed, undoing
from engine.core.state import AnyCampaign
from engine.core.transition import AnyTransition


def carry_over(earlier: AnyCampaign, current: AnyCampaign) -> AnyCampaign:
    """An earlier state with what a rollback does not restore: the counters, and who the people are."""
    back = undoing(changes_since(current, earlier.last_entry), current.last_entry + 1)  # C51
    current = renamed(current, back)
    armies = {
        name: replace(army, player=current.armies[name].player) if match(name, current.armies) == name else army
        for name, army in earlier.armies.items()
    }
    return replace(
        no_later_than(earlier, current.clock),  # it may have been reached by a clock that was ahead
        setup=replace(earlier.setup, referees=current.setup.referees),
        armies=armies,
        # C3: as with `replace`, an army's new player must not be shown what the old one had sealed.
        sealed=[one for one in earlier.sealed if armies[one.army].player == earlier.armies[one.army].player],
        invited=current.invited,
        renames=[*current.renames, *back],
        last_entry=current.last_entry,
        last_battle=current.last_battle,
        voided=[*current.voided, (earlier.last_entry + 1, current.last_entry)],
    )


def announce_rollback(
    transition: AnyTransition, earlier: AnyCampaign, current: AnyCampaign, voided: list[Record]
) -> None:
    campaign = transition.campaign
    if campaign.status in ("running", "closing"):
        stop_clocks(transition)
        campaign.paused_at = earlier.clock  # paused as from the restored moment
    campaign.resumes_at, campaign.pause_recalled = None, transition.now  # only a referee ends this pause
    if campaign.status == "muster":  # or what was just voided would happen again at once
        campaign.scripted = [scripted for scripted in campaign.scripted if scripted.due > transition.now]
    if campaign.timers.get("start", transition.now) < transition.now:
        del campaign.timers["start"]  # or a start that was just voided would happen again at once
    transition.refereeing = True
    transition.emit(RolledBack(to=earlier.last_entry, first=earlier.last_entry + 1, last=current.last_entry))
    transition.notify(dict.fromkeys([*current.people, *campaign.people]), RollbackNotice(records=voided))
    transition.reply(Voided(records=voided))
