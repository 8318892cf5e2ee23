"""The wait for consent (C36): asking, reminding, and giving up."""

from collections.abc import Callable
from datetime import datetime

from engine.core.events import ReplyTopic
from engine.core.ids import ArmyName, PersonId
from engine.core.outputs.games import Ending, ProposalEnded, ProposalNotice, Proposed
from engine.core.outputs.notices import News
from engine.core.state import Proposal, Terms
from engine.core.transition import AnyTransition


def propose(transition: AnyTransition, terms: Terms, waiting: list[ArmyName]) -> None:
    days = transition.setup.settings.answer_days
    timers = {"nudge": transition.after(days / 2), "lapse": transition.after(days)}
    proposal = Proposal(
        id=transition.entry.number, by=transition.army.name, terms=terms, waiting=waiting, timers=timers
    )
    transition.campaign.proposals.append(proposal)
    transition.emit(Proposed(proposal.id, proposal.by, terms, list(waiting), timers["lapse"]))
    _ask(transition, proposal, is_reminder=False)


def topic_of(proposal: Proposal) -> ReplyTopic:
    return ReplyTopic(proposal.terms.battle, proposal.id)


def _ask(transition: AnyTransition, proposal: Proposal, *, is_reminder: bool) -> None:
    campaign = transition.campaign
    asked = [army.player for army in campaign.active_armies if campaign.answers_for(proposal, army.name)]
    transition.notify(asked, ProposalNotice(proposal, is_reminder), topic_of(proposal))


def fire_proposal_timers(transition: AnyTransition, instant: datetime) -> None:
    for proposal in list(transition.campaign.proposals):
        if proposal.timers["lapse"] <= instant:
            end_proposal(transition, proposal, "unanswered")
        elif "nudge" in proposal.timers and proposal.timers["nudge"] <= instant:
            del proposal.timers["nudge"]
            if not transition.is_overtaken(proposal.timers["lapse"]):
                _ask(transition, proposal, is_reminder=True)


def end_proposal(transition: AnyTransition, proposal: Proposal, why: Ending, by: ArmyName | None = None) -> None:
    transition.campaign.proposals.remove(proposal)
    ended = transition.emit(ProposalEnded(proposal.id, by, proposal.terms, why))
    transition.notify(_to_tell(transition, proposal, why), News(events=[ended]))


def _to_tell(transition: AnyTransition, proposal: Proposal, why: Ending) -> list[PersonId]:
    """Those who may be counting on it. Whoever ignored it needs no more mail."""
    terms, armies = proposal.terms, transition.campaign.armies
    battle = transition.campaign.battles.get(terms.battle or 0)
    concerned = dict.fromkeys([proposal.by, terms.army, terms.other, *(battle.sides if battle else ())])
    ignoring = proposal.waiting if why in ("unanswered", "overtaken") else []
    return [armies[army].player for army in concerned if army not in ignoring and not armies[army].retired]


def end_proposals(transition: AnyTransition, is_overtaken: Callable[[Terms], bool]) -> None:
    for proposal in [proposal for proposal in transition.campaign.proposals if is_overtaken(proposal.terms)]:
        end_proposal(transition, proposal, "overtaken")
