"""All that the interpreter knows besides the message: who writes, what they answer, and the campaign's names."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import NamedTuple

from engine.core.actions import Action
from engine.core.events import ReplyTopic
from engine.core.ids import ArmyName, PersonId
from engine.core.orders.offering import Options
from engine.core.orders.sealed import sealed_by
from engine.core.state import AnyCampaign, Army, Battle
from engine.hex.board import Board, board_of
from engine.hex.setup import HexSetup
from engine.hex.state import HexGame
from engine.node.node_map import Node
from engine.node.setup import NodeSetup
from engine.node.state import NodeGame
from parser.english.interpreter.lexicon import Phrase, Phrases, senses
from parser.english.interpreter.words import phrase_of

# Where one phrase is several names, the first of these kinds has it.
_PROPER, _PERSON, _FACTION, _PART = range(4)


class Name(NamedTuple):
    senses: frozenset[str]
    values: tuple[str, ...]  # more than one if it fits two people, say
    is_personal: bool


@dataclass(frozen=True)
class Situation:
    campaign: AnyCampaign
    person: PersonId
    options: Options
    today: date
    people: Mapping[PersonId, str] = field(default_factory=dict)  # their own names
    topic: ReplyTopic = ReplyTopic()  # noqa: RUF009 (frozen)
    answers_notice: bool = False  # so a bare "yes" is to what that notice asked, not to a confirmation of ours
    answers_question: bool = False
    answers_person: bool = False  # the message that is answered passed someone's words on
    asked: Sequence[Action] = ()  # the orders that our question is about
    has_attachments: bool = False
    has_pictures: bool = False
    is_rule: Callable[[str], bool] = lambda _: False  # whether `help` has a rule on a topic

    @cached_property
    def me(self) -> Army | None:
        return self.campaign.army_of(self.person)

    @property
    def is_referee(self) -> bool:
        return self.person in self.campaign.setup.referees

    @cached_property
    def own_battles(self) -> list[Battle]:
        return self.campaign.battles_of(self.me.name) if self.me else []

    @property
    def seals_orders(self) -> bool:
        """Whether the writer's plans are a secret for now."""
        if self.me is None or self.campaign.status == "muster":
            return False
        return self.board is not None or bool(sealed_by(self.campaign, self.me.name))

    @property
    def board(self) -> Board | None:
        return board_of(self.campaign.setup) if isinstance(self.campaign.setup, HexSetup) else None

    @cached_property
    def names(self) -> Phrases[Name]:
        found: dict[Phrase, dict[int, list[tuple[set[str], str]]]] = defaultdict(lambda: defaultdict(list))
        for typed, rank, of_it, value in self._every_name():
            for phrase, is_part in _ways_to_say(typed, has_parts=rank != _FACTION):
                if rank == _PERSON or not is_part or phrase[0] not in senses().words:
                    found[phrase][_PART if is_part and rank == _PROPER else rank].append((of_it, value))
        return Phrases({phrase: _best(by_rank) for phrase, by_rank in found.items()})

    def _every_name(self) -> Iterator[tuple[str, int, set[str], str]]:
        campaign, game, setup = self.campaign, self.campaign.game, self.campaign.setup
        for army in campaign.armies.values():
            of_it = {"army", self._side(army.name)}
            yield army.name, _PROPER, of_it, army.name
            yield army.faction, _FACTION, of_it | {"faction"}, army.name
            yield self.people.get(army.player, ""), _PERSON, of_it | {"person"}, army.name
        for referee in setup.referees:
            own = campaign.army_of(referee)
            yield self.people.get(referee, ""), _PERSON, {"referee"}, own.name if own else ""
        if self.me is None and not self.is_referee:
            yield self.people.get(self.person, ""), _PERSON, {"me", "person"}, ""
        yield setup.name, _FACTION, {"campaign"}, setup.slug
        if isinstance(game, NodeGame) and isinstance(setup, NodeSetup):
            yield from ((f.name, _PROPER, {"named_force", self._side(f.army)}, f.name) for f in game.forces.values())
            yield from ((node.name, _PROPER, {"node"}, node.name) for node in setup.nodes)
            yield from ((node.kind, _FACTION, {"node"}, node.name) for node in _only_ones_of_their_kind(setup))
            yield from ((d.name, _FACTION, {"deed"}, d.name) for faction in setup.factions for d in faction.deeds)
        if isinstance(game, HexGame) and isinstance(setup, HexSetup):
            yield from ((f.name, _FACTION, {"named_fleet", self._side(f.army)}, f.name) for f in game.fleets)
            yield from ((planet, _FACTION, {"place_word"}, planet) for planet in setup.board.planets.values())

    def _side(self, army: ArmyName) -> str:
        if self.me is not None and army == self.me.name:
            return "me"
        return "them" if any(army in battle.armies for battle in self.own_battles) else "third_party"

    def own_side(self, battle: Battle) -> ArmyName | None:
        """A stand-in or an ally speaks for the army that owns the battle."""
        return battle.side_of(self.me.name) if self.me and self.me.name in battle.armies else None

    def army_with(self, name: str) -> ArmyName | None:
        """The army that has this name, or the force or fleet of it."""
        game = self.campaign.game
        if name in self.campaign.armies:
            return ArmyName(name)
        if isinstance(game, NodeGame) and name in game.forces:
            return game.forces[name].army
        return next((f.army for f in game.fleets if f.name == name), None) if isinstance(game, HexGame) else None


def _only_ones_of_their_kind(setup: NodeSetup) -> list[Node]:
    """ "The spaceport"."""
    count = Counter(node.kind for node in setup.nodes)
    return [node for node in setup.nodes if count[node.kind] == 1 and node.kind not in senses().words]


def _ways_to_say(name: str, *, has_parts: bool) -> Iterator[tuple[Phrase, bool]]:
    """With or without its article, and by any one word of it. Says which are only a part."""
    whole = phrase_of(name)
    bare = whole[1:] if whole[:1] == ("the",) and len(whole) > 1 else whole
    if bare:
        yield from ((phrase, False) for phrase in {whole, bare})
    if has_parts and len(bare) > 1:
        yield from (((word,), True) for word in bare if len(word) > 1 and word.isalpha())


def _best(by_rank: Mapping[int, list[tuple[set[str], str]]]) -> Name:
    rank = min(by_rank)
    of_it = frozenset(sense for entry, _ in by_rank[rank] for sense in entry)
    return Name(of_it, tuple(dict.fromkeys(value for _, value in by_rank[rank] if value)), rank == _PERSON)
