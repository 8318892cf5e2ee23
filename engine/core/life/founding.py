"""Creating a campaign, changing its file, and rolling it back."""

from msgspec.structs import replace

from engine.core.life.phases import stop_clocks
from engine.core.names import match
from engine.core.orders.referees import send_invitation
from engine.core.play import AnyPlay
from engine.core.setup import Flaw, Setup
from engine.core.state import AnyCampaign

_FREE_KEYS = ("name", "description", "referees", "open", "invited", "starts", "ends", "forum", "theme")


def found(play: AnyPlay) -> None:
    play.emit("created", name=play.setup.name)
    _take_effect(play, before=None)


def amend(play: AnyPlay, setup: Setup) -> None:
    """C1: the map may change during muster; referees and dates at any time. N3: costs hold once someone has joined."""
    campaign, before = play.campaign, play.setup
    if campaign.status == "ended":
        raise Flaw("slug", "this campaign has ended. Give the file a new slug, and create a new campaign from it.")
    if setup.rules != before.rules:
        raise Flaw("rules", f'this campaign has rules = "{before.rules}". Create a new campaign for other rules.')
    changed = [key for key in before.__struct_fields__ if getattr(setup, key) != getattr(before, key)]
    for key in changed:
        _check_change(play, key)
    if "ends" in changed and setup.ends and setup.ends <= play.now:
        raise Flaw("ends", 'that time has passed. Give a later one, or send the order "end campaign".')
    campaign.setup = setup
    play.refereeing = True
    play.emit("updated", keys=changed)
    _take_effect(play, before)


def _check_change(play: AnyPlay, key: str) -> None:
    mustering = play.campaign.status == "muster"
    if key in _FREE_KEYS or (mustering and not play.campaign.armies):
        return
    if key not in (*play.rules.map_keys, "missions", "timezone"):
        raise Flaw(key, "this is fixed once an army has joined (C1, N3). Put it back as it was.")
    if not mustering:
        raise Flaw(key, "this can change only during muster (C1). Put it back as it was.")


def _take_effect(play: AnyPlay, before: Setup | None) -> None:
    campaign, setup = play.campaign, play.setup
    timer, key = ("start", "starts") if campaign.status == "muster" else ("end", "ends")
    moment = getattr(setup, key)
    if not campaign.is_closing and (before is None or moment != getattr(before, key)):
        campaign.timers.pop(timer, None)
        if moment is not None:
            campaign.timers[timer] = max(moment, play.now)
    play.tell([person for person in setup.referees if before is None or person not in before.referees], "appointment")
    for address in setup.invited:
        if address not in campaign.invited:
            send_invitation(play, address)


def carry_over(earlier: AnyCampaign, current: AnyCampaign) -> AnyCampaign:
    """An earlier state with what a rollback does not restore: the counters, and who the people are."""
    armies = {
        name: replace(army, player=current.armies[name].player) if match(name, current.armies) == name else army
        for name, army in earlier.armies.items()
    }
    return replace(
        earlier,
        setup=replace(earlier.setup, referees=current.setup.referees),
        armies=armies,
        # C3: as with `replace`, an army's new player must not be shown what the old one had sealed.
        sealed=[one for one in earlier.sealed if armies[one.army].player == earlier.armies[one.army].player],
        invited=current.invited,
        last_entry=current.last_entry,
        last_battle=current.last_battle,
        voided=[*current.voided, (earlier.last_entry + 1, current.last_entry)],
    )


def announce_rollback(play: AnyPlay, earlier: AnyCampaign, current: AnyCampaign) -> None:
    campaign = play.campaign
    if campaign.status in ("running", "closing"):
        stop_clocks(play)
        campaign.paused_at = earlier.clock  # paused as from the restored moment
    if campaign.timers.get("start", play.now) < play.now:
        del campaign.timers["start"]  # or a start that was just voided would happen again at once
    play.refereeing = True
    play.emit("rolled_back", to=earlier.last_entry, first=earlier.last_entry + 1, last=current.last_entry)
