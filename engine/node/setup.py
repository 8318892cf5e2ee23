"""A node campaign's file: its settings, kinds of node, map and factions."""

from functools import cached_property
from typing import Annotated, Literal

from msgspec import Meta, field

from engine.core.scoring.victory import BattleVp
from engine.core.setup import Count, Days, Name, Positive, Settings, Setup, Table
from engine.node.node_map import Node, NodeMap, Place, Traits


class Costs(Table, frozen=True, kw_only=True):
    create: Count = 20
    deploy: Count = 10
    move: Count = 2
    unit: Count = 1


class NodeSettings(Settings, frozen=True, kw_only=True):
    start_ap: Count = 100  # N1
    daily_ap: Count = 1  # N1
    costs: Costs = Costs()  # N3
    force_points: Positive = 3000  # N4
    requirement: dict[str, Count] = field(default_factory=lambda: {"HQ": 1, "Troops": 2})  # N5
    aliases: dict[str, str] = field(  # N5
        default_factory=lambda: {"Character": "HQ", "Epic Hero": "HQ", "Battleline": "Troops"}
    )
    min_battle_points: Positive = 500  # N18
    max_battle_points: Positive = 2000
    battle_points_step: Positive = 250
    battle_days: Days = 14  # N20
    battle_vp: BattleVp = BattleVp()  # N25
    ap_per_vp: Positive = 5  # N27
    max_ap: Positive | None = None  # N29
    moves_per_day: Positive | None = None  # N30
    leave_queue_days: Days | None = None  # N31
    retreat_links: Positive | None = None  # N35
    trailing_ap: Positive | None = None  # N36
    trailing_percent: Annotated[int, Meta(ge=1, le=100)] = 50


class Deed(Table, frozen=True, kw_only=True):
    name: Name
    ap: Count = 0
    vp: Count
    kinds: tuple[str, ...] = ()  # none means any
    every_days: Days = 7
    times: Positive | None = None
    text: str = ""


class Faction(Table, frozen=True, kw_only=True):
    name: Name
    text: str = ""
    space: Literal["ports", "anywhere", "never"] = "ports"  # N12
    costs: dict[Literal["create", "deploy", "move", "unit"], Count] = {}
    battle_vp: dict[Literal["win", "draw", "loss"], Count] = {}
    deeds: tuple[Deed, ...] = ()


class NodeSetup(Setup, frozen=True, kw_only=True, dict=True):
    settings: NodeSettings = field(default_factory=NodeSettings)
    kinds: dict[str, Traits] = {}
    nodes: tuple[Node, ...]
    factions: tuple[Faction, ...] = ()

    @cached_property
    def node_map(self) -> NodeMap:
        return NodeMap(self.nodes, self.kinds)

    @property
    def places(self) -> list[Place]:
        return [self.node_map[node.name] for node in self.nodes]

    @property
    def weekly_vp(self) -> dict[str, int]:
        """What each kind of node scores, and each node that has a value of its own."""
        values = {node.kind if node.vp is None else node.name: self.node_map[node.name].vp for node in self.nodes}
        return dict(sorted(values.items(), key=lambda value: -value[1]))
