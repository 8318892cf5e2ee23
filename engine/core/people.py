"""Making one person of two, once they have linked their identities (C61)."""

from msgspec import structs

from engine.core.ids import PersonId
from engine.core.state import AnyCampaign


def have_two_armies(campaign: AnyCampaign, one: PersonId, other: PersonId) -> bool:
    return campaign.army_of(one) is not None and campaign.army_of(other) is not None


def with_person_replaced(campaign: AnyCampaign, old: PersonId, new: PersonId) -> AnyCampaign:
    """A copy. They must not each have an army in it."""

    def now(person: PersonId) -> PersonId:
        return new if person == old else person

    numbers = {person: last for person, last in campaign.last_scripted.items() if person != old}
    offset = numbers.get(new, 0)  # so that no two of their orders for later share a number
    if old in campaign.last_scripted:
        numbers[new] = offset + campaign.last_scripted[old]
    return structs.replace(
        campaign,
        setup=structs.replace(
            campaign.setup,
            referees=tuple(dict.fromkeys(map(now, campaign.setup.referees))),
            invited=tuple(dict.fromkeys(map(now, campaign.setup.invited))),
        ),
        armies={name: structs.replace(army, player=now(army.player)) for name, army in campaign.armies.items()},
        invited=list(dict.fromkeys(map(now, campaign.invited))),
        scripted=[
            structs.replace(order, referee=new, number=offset + order.number) if order.referee == old else order
            for order in campaign.scripted
        ],
        last_scripted=numbers,
    )
