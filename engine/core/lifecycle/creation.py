"""Creating a campaign, and the dates and invitations that its file gives."""

from engine.core.ids import PersonId
from engine.core.lifecycle.room import warn_of_invitations
from engine.core.outputs.events import Created
from engine.core.outputs.notices import Appointment, Invitation
from engine.core.setup import Setup
from engine.core.transition import AnyTransition


def create(transition: AnyTransition) -> None:
    transition.emit(Created(name=transition.setup.name))
    take_effect(transition, before=None)
    warn_of_invitations(transition)


def take_effect(transition: AnyTransition, before: Setup | None) -> None:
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
