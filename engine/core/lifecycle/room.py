"""Warning at once that the map has too few starting places, and not only at the start (C6)."""

from engine.core.outputs.notices import CrowdedNotice
from engine.core.outputs.replies import NoPlaceYet, TooManyInvited
from engine.core.transition import AnyTransition


def warn_of_invitations(transition: AnyTransition) -> None:
    campaign, places = transition.campaign, transition.rules.capacity(transition.setup)
    people = len(campaign.active_armies) + sum(campaign.army_of(person) is None for person in campaign.invited)
    if places is not None and people > places:
        transition.reply(TooManyInvited(places=places, people=people))


def warn_of_join(transition: AnyTransition) -> None:
    places, armies = transition.rules.capacity(transition.setup), len(transition.campaign.active_armies)
    if places is not None and armies > places:
        transition.reply(NoPlaceYet(places=places, armies=armies))
        transition.notify(transition.setup.referees, CrowdedNotice(transition.army.name, places, armies))
