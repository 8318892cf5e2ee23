"""The tournament, put together: each round is paired as soon as the last is settled."""

from msgspec.structs import asdict

from engine.core.events import Refusal
from engine.core.order_book import OrderBook
from engine.core.orders.awards import award
from engine.core.orders.common import COMMON_ORDERS
from engine.core.orders.renames import rename_force
from engine.core.outputs.refusals import TooFewArmies
from engine.core.outputs.state import PublicState
from engine.core.ruleset import RuleSet, Settlement
from engine.core.scoring.victory import score_stories
from engine.core.state import Army
from engine.tournament import rosters
from engine.tournament.fixed_pairs import pair
from engine.tournament.options import OFFERS
from engine.tournament.outputs import PublicTournamentState, SeatDraw
from engine.tournament.rounds import next_round, rivals_in
from engine.tournament.scoring import put_right, score_settlement, scores
from engine.tournament.state import TournamentCampaign, TournamentGame, TournamentSetup, TournamentTransition


def _check_start(campaign: TournamentCampaign) -> None:
    if not rivals_in(campaign):
        raise Refusal("C28", TooFewArmies())


def _admit(transition: TournamentTransition, army: Army) -> None:
    transition.game.opponents[army.name], transition.game.byes[army.name] = [], 0
    if transition.campaign.status != "muster":
        transition.game.seats.append(army.name)
        transition.game.latecomers.append(army.name)


def _start(transition: TournamentTransition) -> None:
    game, settings = transition.game, transition.setup.settings
    game.seats = transition.shuffle(SeatDraw, [army.name for army in transition.campaign.active_armies])
    field = len(game.seats)
    enough = (field - 1).bit_length() if settings.pairing == "swiss" else field - 1 + field % 2
    game.rounds = settings.rounds or enough
    next_round(transition)


def _amended(transition: TournamentTransition, before: TournamentSetup) -> None:
    """The round in hand is played out, however few are now asked for (C42)."""
    game, rounds = transition.game, transition.setup.settings.rounds
    if game.round and rounds and rounds != before.settings.rounds:
        game.rounds = max(rounds, game.round)


def _settled(transition: TournamentTransition, settlements: list[Settlement]) -> None:
    for settlement in settlements:
        score_settlement(transition, settlement)
    if not transition.campaign.paired_battles and not transition.campaign.is_closing:
        next_round(transition)


def _publish(campaign: TournamentCampaign, common: PublicState) -> PublicTournamentState:
    game = campaign.game
    return PublicTournamentState(
        **asdict(common), round=game.round, rounds=game.rounds, rosters=list(game.rosters.values())
    )


TOURNAMENT = RuleSet(
    name="tournament",
    setup_type=TournamentSetup,
    game_type=TournamentGame,
    orders=OrderBook(
        rosters.create_force,
        rosters.roster,
        rename_force,
        *COMMON_ORDERS,
        award,
        pair,
    ),
    offers=OFFERS,
    winners_honour="tournament_winner",
    check_start=_check_start,
    amended=_amended,
    admit=_admit,
    forces=lambda campaign: {roster.name: army for army, roster in campaign.game.rosters.items()},
    has_nothing_to_do=lambda transition, army: not transition.campaign.battles_of(army.name),
    start=_start,
    settled=_settled,
    corrected=put_right,
    final_scoring=score_stories,
    scores=scores,
    briefing=lambda campaign, _: {"rosters": campaign.game.rosters},
    publish=_publish,
)
