"""Creating a campaign, and changing its file."""

from engine.core.ids import PersonId
from engine.core.outputs.events import Created, Updated
from engine.core.outputs.notices import Appointment, Invitation
from engine.core.setup import Setup, SetupError
from engine.core.transition import AnyTransition

_FREE_KEYS = ("name", "description", "referees", "open", "invited", "starts", "ends", "forum", "theme")


def create(transition: AnyTransition) -> None:
    transition.emit(Created(name=transition.setup.name))
    _take_effect(transition, before=None)


def amend(transition: AnyTransition, setup: Setup) -> None:
    """C1: the map may change during muster; referees and dates at any time. N3: costs hold once someone has joined."""
    campaign, before = transition.campaign, transition.setup
    if campaign.status == "ended":
        raise SetupError(
            "slug", "this campaign has ended. Give the file a new slug, and create a new campaign from it."
        )
    if setup.rules != before.rules:
        raise SetupError("rules", f'this campaign has rules = "{before.rules}". Create a new campaign for other rules.')
    changed = [key for key in before.__struct_fields__ if getattr(setup, key) != getattr(before, key)]
    for key in changed:
        _check_change(transition, key)
    if "ends" in changed and setup.ends and setup.ends <= transition.now:
        raise SetupError("ends", 'that time has passed. Give a later one, or send the order "end campaign".')
    campaign.setup = setup
    transition.refereeing = True
    transition.emit(Updated(keys=changed))
    _take_effect(transition, before)


def _check_change(transition: AnyTransition, key: str) -> None:
    mustering = transition.campaign.status == "muster"
    if key in _FREE_KEYS or (mustering and not transition.campaign.armies):
        return
    if key not in (*transition.rules.map_keys, "missions", "timezone"):
        raise SetupError(key, "this is fixed once an army has joined (C1, N3). Put it back as it was.")
    if not mustering:
        raise SetupError(key, "this can change only during muster (C1). Put it back as it was.")


def _take_effect(transition: AnyTransition, before: Setup | None) -> None:
    campaign, setup = transition.campaign, transition.setup
    timer, key = ("start", "starts") if campaign.status == "muster" else ("end", "ends")
    moment = getattr(setup, key)
    if not campaign.is_closing and (before is None or moment != getattr(before, key)):
        campaign.timers.pop(timer, None)
        if moment is not None:
            campaign.timers[timer] = max(moment, transition.now)
    transition.notify(
        [person for person in setup.referees if before is None or person not in before.referees], Appointment()
    )
    for address in setup.invited:
        if address not in campaign.invited:
            send_invitation(transition, address)


def send_invitation(transition: AnyTransition, address: PersonId) -> None:
    if address not in transition.campaign.invited:
        transition.campaign.invited.append(address)
    transition.notify(address, Invitation())
