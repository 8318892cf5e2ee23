"""The players' orders about a battle: report, approve, dispute and random."""

from msgspec import UNSET

from engine.core.actions import Approve, DisputeReport, Random, ReportResult
from engine.core.battles.appeals import appeal, battle_to_appeal, dismiss
from engine.core.battles.arrangements import agree_to_reported_size
from engine.core.battles.claims import ask_referees, await_answer, game_score, pass_on
from engine.core.battles.pairing import notify_side
from engine.core.battles.past import past_battle
from engine.core.battles.selection import check_seen, choose_battle, own_battle, plays_in
from engine.core.battles.settlement import rolled, settle, settle_if_agreed
from engine.core.events import Refusal
from engine.core.ids import ArmyName
from engine.core.order_book import RUNNING, SINCE_START, UNDER_WAY, Order
from engine.core.orders.rulings import uphold
from engine.core.outputs.battle_events import Approved, Disputed, RandomAsked, Reported
from engine.core.outputs.games import ChallengeNotRolled
from engine.core.outputs.notices import DisputedNotice, RandomAskedNotice
from engine.core.outputs.refusals import AlreadyAsked, AlreadyPlayed, NothingToDispute, NotReported, OwnReport
from engine.core.outputs.replies import AlreadyReported, ScoreDiffers, StillNeeded
from engine.core.results import Dispute, Outcome, Report
from engine.core.state import Battle
from engine.core.transition import AnyTransition


@Order(
    ReportResult,
    "combatant",
    UNDER_WAY,
    title="report",
    usage="report [battle N] win, draw or loss [SCORE]",
    example="report win",
    help='Gives your result, with any score such as 45-30. "I won", "I lost" and "we drew" work too.',
    everyday=False,
    takes_remark=True,
    needs_a_battle=True,
    takes_photos=True,
)
def report(transition: AnyTransition, action: ReportResult) -> None:
    sender = transition.army.name
    battle = own_battle(
        transition, action.battle, lambda b: b.report is None or b.side_of(sender) not in b.report.agreed
    )
    army = battle.side_of(sender)
    opponent = battle.opponent_of(army)
    outcome: Outcome = (
        "draw" if action.result == "draw" else battle.win_for(army if action.result == "win" else opponent)
    )
    conceded = action.result == "loss"
    new = Report(
        by=army,
        entry=transition.entry.number,
        agreed=list(battle.sides) if conceded else [army],  # C11
        outcome=outcome,
        total=action.margin == "total" and outcome != "draw",
        score=game_score(action.score, outcome, is_attacker_first=army == battle.attacker),
    )
    theirs = _report_by(battle, opponent)
    if theirs and theirs.outcome == outcome and (action.margin is None or theirs.total == new.total):
        new.agreed, new.total = list(battle.sides), theirs.total
        if theirs.score and new.score and theirs.score != new.score:
            transition.reply(ScoreDiffers(battle=battle.id, score=theirs.score))
        new.score = theirs.score or new.score
        agree_to_reported_size(transition, battle, army)
    elif battle.report and army in battle.report.agreed and _adds_nothing(new, battle.report):
        transition.reply(AlreadyReported(battle=battle.id))  # no refusal: a corrected list may stand below it
        return
    transition.emit(
        Reported(
            battle=battle.id, army=sender, winner=battle.winner(outcome), total=new.total, score=new.score or UNSET
        )
    )
    if theirs and not _same(theirs, new) and (not conceded or theirs.outcome == outcome):
        _contradict(transition, battle, new)
        return
    battle.report = new
    if new.stands:
        battle.dispute = None
    await_answer(transition, battle)
    pass_on(transition, battle, army)


def _same(one: Report, other: Report) -> bool:
    return (one.outcome, one.total) == (other.outcome, other.total)


def _adds_nothing(new: Report, earlier: Report) -> bool:
    return _same(new, earlier) and new.score in (None, earlier.score)


def _report_by(battle: Battle, army: ArmyName) -> Report | None:
    versions = (battle.report, battle.dispute and battle.dispute.report)
    return next((version for version in versions if version and army in version.agreed), None)


def _contradict(transition: AnyTransition, battle: Battle, new: Report) -> None:
    """Two reports that differ are a dispute (C11)."""
    army = battle.side_of(transition.army.name)
    new.agreed = [army]
    if battle.report and battle.report.agreed == [army]:
        battle.report = new  # the first reporter has changed their word, and the two still differ
        pass_on(transition, battle, army)
    else:
        _open_dispute(transition, battle, Dispute(army, "", new))


def _open_dispute(transition: AnyTransition, battle: Battle, dispute: Dispute) -> None:
    battle.dispute = dispute
    battle.timers = {name: due for name, due in battle.timers.items() if name == "annexes"}  # C13: no clock settles it
    transition.emit(Disputed(battle=battle.id, army=transition.army.name))
    ask_referees(transition, battle)
    notify_side(transition, battle, battle.opponent_of(dispute.by), DisputedNotice)


@Order(
    Approve,
    "combatant",
    SINCE_START,
    title="approve",
    usage="approve [battle N]",
    example="approve",
    help="Accepts your opponent's report. From a referee, it upholds the report.",
    everyday=False,
    takes_remark=True,
    needs_a_battle=True,
    telltale="approved",
    takes_photos=True,
)
def approve(transition: AnyTransition, action: Approve) -> None:
    number = action.battle or transition.actor.answering.battle
    if transition.is_referee and number and number in transition.campaign.appeals:
        dismiss(transition, past_battle(transition, number, "C45"))
        return
    if transition.is_referee:
        army = transition.acting_for.name if transition.acting_for else None
        battle = choose_battle(
            transition,
            action.battle,
            lambda b: b.awaits(army) if army and army in b.armies else b.with_referees,
            lambda b: bool(b.claims),
            lambda _: True,
        )
        # C4: in their own battle they are a player.
        if not plays_in(transition.campaign, battle, transition.actor.person):
            uphold(transition, battle)
            return
        action = Approve(battle.id)
    _approve_as_player(transition, action)


def _approve_as_player(transition: AnyTransition, action: Approve) -> None:
    battle = own_battle(transition, action.battle, lambda b: b.awaits(transition.army.name))
    army = battle.side_of(transition.army.name)
    unanswered = [claim for claim in battle.claims if army not in claim.agreed]
    if not unanswered:
        raise Refusal("C11", OwnReport(battle=battle) if battle.claims else NotReported(battle=battle))
    check_seen(transition, battle, unanswered)
    for claim in unanswered:
        claim.agreed.append(army)
    agree_to_reported_size(transition, battle, army)
    transition.emit(Approved(battle=battle.id, army=transition.army.name))
    if battle.dispute and battle.dispute.by == army:
        battle.dispute = None
        await_answer(transition, battle)
    if not settle_if_agreed(transition, battle):
        transition.reply(StillNeeded(battle=battle))


@Order(
    DisputeReport,
    "combatant",
    SINCE_START,
    title="dispute",
    usage="dispute [battle N] [REASON]",
    example="dispute we stopped at turn 4 and called it even",
    help="Objects to a report or a settled result, and asks the referees to decide.",
    everyday=False,
    needs_a_battle=True,
    ending="free text",
    privacy="private",
)
def dispute(transition: AnyTransition, action: DisputeReport) -> None:
    if past := battle_to_appeal(transition, action.battle):
        appeal(transition, past, action.reason or "")
        return
    battle = own_battle(transition, action.battle, lambda b: b.awaits(transition.army.name))
    army = battle.side_of(transition.army.name)
    if battle.report is None:
        raise Refusal("C12", NotReported(battle=battle))
    if not battle.awaits(army):
        raise Refusal("C12", NothingToDispute(battle=battle))
    own_version = battle.dispute.report if battle.dispute else None
    _open_dispute(transition, battle, Dispute(army, action.reason or "", own_version))


@Order(
    Random,
    "player",
    RUNNING,
    title="random",
    usage="random [battle N]",
    example="random",
    help="Asks for the battle to be rolled, not played. It is rolled once both players have asked.",
    needs_a_battle=True,
)
def random(transition: AnyTransition, action: Random) -> None:
    battle = own_battle(transition, action.battle, lambda b: b.report is None and not b.is_challenge)
    army = battle.side_of(transition.army.name)
    if battle.is_challenge:
        raise Refusal("C34", ChallengeNotRolled(battle=battle))
    if battle.report is not None:
        raise Refusal("C13", AlreadyPlayed(battle=battle))
    if army in battle.wants_random:
        raise Refusal("C15", AlreadyAsked(battle=battle))
    battle.wants_random.append(army)
    transition.emit(RandomAsked(battle=battle.id, army=transition.army.name))
    if len(battle.wants_random) == len(battle.sides):
        settle(transition, rolled(transition, battle))
    else:
        notify_side(transition, battle, battle.opponent_of(army), RandomAskedNotice)


ORDERS = (report, approve, dispute, random)
