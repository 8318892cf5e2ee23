"""A hex campaign's file: its settings and its board."""

from typing import Annotated

from msgspec import Meta

from engine.core.setup import Count, Days, Positive, Settings, Setup, Table

Percent = Annotated[int, Meta(ge=0, le=100)]
Needs = Annotated[int, Meta(ge=1, le=7)]


class Tenacity(Table, frozen=True, kw_only=True):
    """The least roll that saves a unit (H18)."""

    victor: Needs = 2  # only with victor_rolls_all
    victor_devastated: Needs = 3
    marginal: Needs = 4
    marginal_devastated: Needs = 5
    total: Needs = 5
    total_devastated: Needs = 6
    draw_devastated: Needs = 4


class HexSettings(Settings, frozen=True, kw_only=True):
    points_per_hex: Positive = 1000  # H2
    orders_days: Days = 3  # H5
    answers_days: Days = 2
    battles_days: Days = 8
    reinforce_days: Days = 1
    fleet_speed: Positive = 2  # H7
    split_speed: Positive = 1  # H8
    min_split_points: Positive = 2000
    max_battle_points: Positive = 2000  # H11
    min_attack_points: Count = 1000  # H13
    min_stand_points: Count = 250
    withdrawal_fails_on: Annotated[int, Meta(ge=0, le=6)] = 1  # H15
    withdrawal_loss_percent: Percent = 50
    tenacity: Tenacity = Tenacity()
    victor_rolls_all: bool = False  # H18
    unlisted_points_test: bool = False  # H20
    loser_percent: Percent = 25  # H22
    winner_percent: Percent = 10
    draw_percent: Percent = 10
    turns: Positive = 10  # H25
    embark: bool = False  # H26


class Drawing(Table, frozen=True, kw_only=True):
    rows: str
    planets: dict[str, str] = {}
    starts: tuple[str, ...] = ()


class HexSetup(Setup, frozen=True, kw_only=True):
    settings: HexSettings = HexSettings()
    board: Drawing
