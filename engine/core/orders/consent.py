"""Consent to a change in a game: asking for it, `accept` and `decline` (C36)."""

from engine.core.actions import Accept, Approve, Decline
from engine.core.battles.arrangements import carry_out_terms, check_terms, consent
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.order_book import UNDER_WAY, Order
from engine.core.orders.dispatch import carry_out
from engine.core.outputs.games import AlreadyProposed, ProxyInOwnGame, WhichProposal
from engine.core.proposals import end_proposal, propose
from engine.core.state import Proposal, Terms
from engine.core.transition import AnyTransition


def ask_or_carry_out(transition: AnyTransition, terms: Terms) -> None:
    check_may_ask(transition, terms)
    campaign, army = transition.campaign, transition.army.name
    earlier = _rival_proposal(transition, terms)
    if earlier and not transition.by_proxy and _is_same(earlier.terms, terms) and campaign.answers_for(earlier, army):
        _accept(transition, earlier)  # to ask for what one has been offered is to accept it
        return
    if earlier:
        end_proposal(transition, earlier, "overtaken")
    if transition.by_proxy:
        carry_out_terms(transition, terms)
        return
    battle = campaign.battles.get(terms.battle or 0)
    needed = [*battle.sides, *([] if terms.army in battle.armies else [terms.army])] if battle else [terms.other]
    propose(transition, terms, [one for one in needed if one != (battle.side_of(army) if battle else army)])


def check_may_ask(transition: AnyTransition, terms: Terms) -> None:
    check_may_answer(transition, terms)
    earlier, army = _rival_proposal(transition, terms), transition.army.name
    is_repeat = earlier and _is_same(earlier.terms, terms) and not transition.campaign.answers_for(earlier, army)
    if earlier and is_repeat and not transition.by_proxy:
        raise Refusal("C36", AlreadyProposed(proposal=earlier))


def check_may_answer(transition: AnyTransition, terms: Terms) -> None:
    check_terms(transition, terms)
    check_proxy(transition, terms)


def check_proxy(transition: AnyTransition, terms: Terms) -> None:
    """C4: a referee arranges no game of their own for another player."""
    battle, own = (
        transition.campaign.battles.get(terms.battle or 0),
        transition.campaign.army_of(transition.actor.person),
    )
    if transition.by_proxy and own and own.name in (terms.army, terms.other, *(battle.armies if battle else ())):
        raise Refusal("C4", ProxyInOwnGame())


def _subject(terms: Terms) -> tuple[str, int | None, set[ArmyName]]:
    return terms.change, terms.battle, set() if terms.change == "resize" else {terms.army, terms.other}


def _is_same(one: Terms, other: Terms) -> bool:
    return (_subject(one), one.points) == (_subject(other), other.points)


def _rival_proposal(transition: AnyTransition, terms: Terms) -> Proposal | None:
    """The one that these terms would repeat or replace."""
    return next((one for one in transition.campaign.proposals if _subject(one.terms) == _subject(terms)), None)


@Order(
    Accept,
    "combatant",
    UNDER_WAY,
    title="accept",
    usage="accept [offer N]",
    example="accept",
    help="Agrees to a challenge, a new size, a stand-in or an ally. With none waiting, it approves a report.",
    takes_remark=True,
)
def accept(transition: AnyTransition, action: Accept) -> None:
    campaign, army = transition.campaign, transition.acting_for
    waiting = campaign.proposals_for(army.name) if army else []
    fitting = _meant(transition, action, waiting)
    has_report = any(
        battle.awaits(army.name)
        if army and army.name in battle.armies
        else transition.is_referee and battle.with_referees
        for battle in campaign.battles.values()
    )
    is_about_report = action.battle or transition.actor.answering.battle or not waiting
    if not fitting and action.offer is None and has_report and is_about_report:
        carry_out(transition, Approve(action.battle))
    else:
        _accept(transition, _only("accept", fitting, waiting))


def _accept(transition: AnyTransition, proposal: Proposal) -> None:
    check_may_answer(transition, proposal.terms)
    side = transition.campaign.answers_for(proposal, transition.army.name)
    assert side is not None
    consent(transition, proposal, side)
    if not proposal.waiting:
        carry_out_terms(transition, proposal.terms)


@Order(
    Decline,
    "player",
    UNDER_WAY,
    title="decline",
    usage="decline [offer N]",
    example="decline",
    help="Turns down what you have been offered, or withdraws an offer of your own.",
    takes_remark=True,
)
def decline(transition: AnyTransition, action: Decline) -> None:
    army, possible = transition.army.name, declinable(transition)
    fitting = _meant(transition, action, transition.campaign.proposals_for(army)) or _meant(
        transition, action, possible
    )
    proposal = _only("decline", fitting, possible)
    check_proxy(transition, proposal.terms)
    end_proposal(transition, proposal, "withdrawn" if proposal.by == army else "declined", army)


def declinable(transition: AnyTransition) -> list[Proposal]:
    campaign, army = transition.campaign, transition.army.name
    return [one for one in campaign.proposals if one.by == army or campaign.answers_for(one, army)]


def _meant(transition: AnyTransition, action: Accept | Decline, proposals: list[Proposal]) -> list[Proposal]:
    """An answer is to the offer in the mail that it replies to, and never to one that was made after that mail."""
    if action.offer is not None:
        return [one for one in proposals if one.id == action.offer]
    if action.battle is not None:
        return [one for one in proposals if one.terms.battle == action.battle]
    seen, battle = transition.actor.answering.seen, transition.actor.answering.battle
    if seen is None:
        return [one for one in proposals if battle is not None and one.terms.battle == battle] or proposals
    earlier = [one for one in proposals if one.id <= seen and battle is None]
    return [one for one in proposals if one.id == seen] or earlier


def _only(verb: str, fitting: list[Proposal], possible: list[Proposal]) -> Proposal:
    if len(fitting) != 1:
        raise Refusal("C36", WhichProposal(verb=verb, proposals=fitting or possible))
    return fitting[0]


ORDERS = (accept, decline)
