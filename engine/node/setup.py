"""A node campaign's file: its settings, kinds of node, map and factions."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct, field

from engine.core.scoring.victory import BattleVp
from engine.core.setup import Count, Days, Name, Positive, Settings, Setup, Table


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


class Traits(Table, frozen=True, kw_only=True, omit_defaults=True):
    """Special rules of a kind of node, or of one node (N13). What is left out comes from the kind."""

    vp: Count | None = None
    enter_ap: Count | None = None
    start: bool | None = None
    port: bool | None = None
    space: bool | None = None
    missions: tuple[str, ...] | None = None
    text: str | None = None


class Node(Traits, frozen=True, kw_only=True, omit_defaults=True):
    name: Name
    kind: str = "ground"
    links: tuple[str, ...] = ()
    position: tuple[float, float] | None = None
    planet: str | None = None


class Place(Struct, frozen=True):
    """A node with all its traits filled in."""

    name: str
    kind: str
    vp: int
    enter_ap: int | None
    start: bool
    port: bool
    space: bool
    missions: tuple[str, ...]
    text: str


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


class NodeSetup(Setup, frozen=True, kw_only=True):
    settings: NodeSettings = field(default_factory=NodeSettings)
    kinds: dict[str, Traits] = {}
    nodes: tuple[Node, ...]
    factions: tuple[Faction, ...] = ()

    def place(self, node: Node) -> Place:
        layers = (node, self.kinds.get(node.kind, Traits()), BUILT_IN_KINDS.get(node.kind, Traits()))

        def trait(key: str, default: object) -> Any:
            for layer in layers:
                if (value := getattr(layer, key)) is not None:
                    return value
            return default

        space = trait("space", False)
        return Place(
            name=node.name,
            kind=node.kind,
            vp=trait("vp", 0 if space else 1),  # N24, N25
            enter_ap=trait("enter_ap", None),
            start=trait("start", False),
            port=trait("port", False),
            space=space,
            missions=trait("missions", ()),
            text=trait("text", ""),
        )

    @property
    def places(self) -> list[Place]:
        return [self.place(node) for node in self.nodes]

    @property
    def weekly_vp(self) -> dict[str, int]:
        """What each kind of node scores, and each node that has a value of its own."""
        values = {node.kind if node.vp is None else node.name: self.place(node).vp for node in self.nodes}
        return dict(sorted(values.items(), key=lambda value: -value[1]))


BUILT_IN_KINDS = {  # N7, N12, N25
    "city": Traits(vp=3, start=True),
    "spaceport": Traits(vp=2, port=True),
    "space": Traits(space=True),
    "ground": Traits(),
}
