"""The seam between the core and a rule set: the types that it stores, its orders, and the hooks that it fills."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

import msgspec
from msgspec import Struct

from engine.core.actions import Action
from engine.core.events import Event, FactsT, Honour, Record, facts_of
from engine.core.ids import ArmyName
from engine.core.options import Offer
from engine.core.order_book import OrderBook
from engine.core.outputs.state import PublicState
from engine.core.results import GameScore, HowSettled, Outcome
from engine.core.setup import SetupMistake
from engine.core.state import Army, Battle, Campaign, GameT, Sealed, SetupT

TransitionT = TypeVar("TransitionT")
"""The rule set's own `Transition`, which in turn holds its rule set."""

OfferTable = Mapping[type[Action], Callable[[TransitionT], Iterable[Offer]]]
"""What can be ordered now, by action. Role and phase are checked already, and the transition must be left as it is.

An action that is not listed is offered if it has no fields.
"""


ANY_SIZE = (1, 1_000_000)


class Settlement(Struct):
    battle: Battle
    outcome: Outcome
    how: HowSettled
    total: bool = False
    score: GameScore | None = None

    @property
    def scorers(self) -> list[ArmyName]:
        """The armies whose result it is. A stand-in's army is not one (C33)."""
        return [*self.battle.sides, *self.battle.allies] if self.how == "played" else []

    @property
    def winner(self) -> ArmyName | None:
        return self.battle.winner(self.outcome)

    def result_for(self, army: ArmyName) -> Literal["win", "draw", "loss"]:
        return "draw" if self.winner is None else "win" if self.winner == self.battle.side_of(army) else "loss"


class Correction(Struct, Generic[SetupT, GameT]):
    """A settled battle, and the result that it should have had (C44)."""

    was: Settlement
    now: Settlement
    records: list[Record]  # the journal from the entry that settled it
    before: Campaign[SetupT, GameT] | None  # just before that entry, if the state is still kept

    @property
    def events(self) -> list[Event]:
        return [event for record in self.records for event in record.events]

    def of_battle(self, kind: type[FactsT]) -> list[FactsT]:
        """What its settlement, and any earlier correction, published."""
        return facts_of(kind, (event for event in self.events if event.facts.get("battle") == self.now.battle.id))


class Score(Struct):
    """An army's line in the standings."""

    figures: dict[str, int]  # the columns, of which the first is the score
    tiebreak: tuple[int, ...] = ()
    to_come: int = 0  # what the final count would add today, beside story points (N27)


class Step(Struct):
    """A stretch of play outside which an order would mean something else (C9)."""

    first_entry: int
    ends: datetime | None
    number: int  # small, and never 0, since reply keys carry it


def _nothing(*_: object) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class RuleSet(Generic[SetupT, GameT, TransitionT]):
    name: str
    setup_type: type[SetupT]
    game_type: type[GameT]  # called with no arguments for a new campaign
    orders: OrderBook
    offers: OfferTable[TransitionT] = field(default_factory=dict)
    winners_honour: Honour = "campaign_winner"

    mistakes_in: Callable[[SetupT], Iterable[SetupMistake]] = lambda _: ()
    capacity: Callable[[SetupT], int | None] = _nothing  # how many armies have a starting place
    check_start: Callable[[Campaign[SetupT, GameT]], None] = _nothing  # raises Refusal
    check_teams: Callable[[Campaign[SetupT, GameT]], None] = _nothing  # raises Refusal for teams that cannot be (C5)

    # The setup has changed from the one given. Raises SetupError if that strands a force or a battle (C42).
    amended: Callable[[TransitionT, SetupT], None] = _nothing
    resumed: Callable[[TransitionT], None] = _nothing
    admit: Callable[[TransitionT, Army], None] = _nothing
    start: Callable[[TransitionT], None]
    on_timer: Callable[[TransitionT, str], None] = _nothing  # a timer of the rule set's own is due
    midnight: Callable[[TransitionT, bool], None] = _nothing  # told whether a week has ended
    settled: Callable[[TransitionT, list[Settlement]], None]
    score_challenge: Callable[[TransitionT, Settlement], None] = _nothing  # `settled` never hears of one (C34)
    corrected: Callable[[TransitionT, Correction[SetupT, GameT]], None] = _nothing
    retire: Callable[[TransitionT, Army], None] = _nothing
    hand_over: Callable[[TransitionT, Army], None] = _nothing  # the army has a new player
    went_away: Callable[[TransitionT, Army], None] = _nothing  # C17
    check_faction: Callable[[TransitionT, str], None] = _nothing  # raises Refusal if the army may not change to it
    forces: Callable[[Campaign[SetupT, GameT]], Mapping[str, ArmyName]] = lambda _: {}  # each one's army, by its name
    first_force_name: Callable[[str], str | None] = _nothing  # if an army is given a force that is named after it
    has_nothing_to_do: Callable[[TransitionT, Army], bool] = lambda _, __: False  # but to wait for others (C17)
    final_scoring: Callable[[TransitionT], None] = _nothing

    report_parts: Callable[[Battle], tuple[str, ...]] = lambda _: ()  # the further parts that a report needs
    sizes: Callable[[Campaign[SetupT, GameT], Battle], tuple[int, int]] = lambda _, __: ANY_SIZE  # least and most
    resized: Callable[[TransitionT, Battle], None] = _nothing
    check_drop: Callable[[TransitionT, Sealed], None] = _nothing  # raises Refusal
    check_whole: Callable[[Campaign[SetupT, GameT]], None] = _nothing  # raises Refusal for changes left half made
    step: Callable[[Campaign[SetupT, GameT]], Step | None] = _nothing
    # Given the number of the step that an order answers: facts about that step, if the order has missed it.
    missed_step: Callable[[Campaign[SetupT, GameT], int, Action], Mapping[str, object] | None] = _nothing
    step_timers: tuple[str, ...] = ()  # those that move when a step's notice goes out late (C29)
    step_waits_for: Callable[[TransitionT], list[ArmyName]] = lambda _: []

    scores: Callable[[Campaign[SetupT, GameT]], dict[ArmyName, Score]]
    briefing: Callable[[Campaign[SetupT, GameT], Battle], Mapping[str, object]] = lambda _, __: {}  # for a pairing
    situation: Callable[[TransitionT, Army], Mapping[str, object]] = lambda _, __: {}  # for `status`
    publish: Callable[[Campaign[SetupT, GameT], PublicState], PublicState]  # extends it with the rule set's own

    @cached_property
    def decoder(self) -> msgspec.json.Decoder[Campaign[SetupT, GameT]]:
        generic: Any = Campaign
        return msgspec.json.Decoder(generic[self.setup_type, self.game_type])

    def copy(self, campaign: Campaign[Any, Any]) -> Campaign[SetupT, GameT]:
        """The setup is frozen, and often the larger part, so the copy shares it."""
        bare: Any = msgspec.structs.replace(campaign, setup=None)
        copied = self._decoder_without_setup.decode(msgspec.json.encode(bare))
        copied.setup = campaign.setup
        return copied

    @cached_property
    def _decoder_without_setup(self) -> msgspec.json.Decoder[Campaign[SetupT, GameT]]:
        generic: Any = Campaign
        return msgspec.json.Decoder(generic[None, self.game_type])


AnyRuleSet = RuleSet[Any, Any, Any]
