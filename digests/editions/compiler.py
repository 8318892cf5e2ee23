"""A campaign and its journal since the last edition, to the next edition."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import get_args

from msgspec.structs import asdict, replace

from digests.editions.battles import BattleNote, finished_battles, pending_battles
from digests.editions.contributions import Contribution, contributions_in, with_few_photos
from digests.editions.joining import Channels, joining_of
from digests.editions.model import Act, Edition, Ground, Holder, Kind, Line, Movement, TeamLine
from digests.editions.turns import turns_in
from digests.editions.writings import fitted_together
from digests.pictures.scenes import ScoreChart, Series
from digests.scenes import badges_of, changes_of_hands, scene_of
from engine.core.events import Event, Honour, Record, facts_of
from engine.core.facts import DigestSection
from engine.core.ids import ArmyName, PersonId
from engine.core.outputs.events import ControlChanged, HonourEarned, Roll, RolledBack, VpChanged
from engine.core.public import public_state
from engine.core.scoring.honours import Career
from engine.core.scoring.standings import Standing, standings, team_scores
from engine.core.state import AnyCampaign
from engine.rulesets import rules_of
from templates.wording import Wording

SOURCES_OF_VP = dict.fromkeys(("win", "draw", "loss", "forfeit", "correction"), "battles") | {"bye_withdrawn": "bye"}

_MOST_PHOTOS = 8  # with the map and the chart, Discord's ten

Journal = Callable[[int, int], list[Record]]
"""The records from one entry to another, both included."""


@dataclass(frozen=True)
class Sources:
    campaign: AnyCampaign
    journal: Journal
    previous: Edition | None
    baseline: Edition | None  # the last that no rollback has voided, which movements and the chart go on from
    careers: Mapping[PersonId, Career]
    secret: str
    writing_characters: int
    pictures: Container[str]  # the names of those that are kept
    players: dict[ArmyName, str]  # the names that may be shown
    channels: Channels

    def records(self) -> list[Record]:
        """Those since the last edition that still stand."""
        first = self.previous.entry + 1 if self.previous else 1
        since = self.journal(first, self.campaign.last_entry)
        return [record for record in since if not (record.void or self.campaign.is_void(record.number))]


def has_news(sources: Sources) -> bool:
    """Whether anything but income has come since the last edition."""
    return any(not event.is_routine for record in sources.records() for event in record.events)


def compile_edition(sources: Sources, wording: Wording, interim_at: datetime | None = None) -> Edition:
    """With `interim_at`, it is the week so far, as of that moment."""
    campaign, previous, setup = sources.campaign, sources.previous, sources.campaign.setup
    records = sources.records()
    events = [event for record in records for event in record.events]
    kind: Kind = "final" if campaign.status == "ended" else "interim" if interim_at else "weekly"
    table = standings(rules_of(campaign), campaign)
    view = public_state(rules_of(campaign), campaign)
    sent = contributions_in(records, sources.pictures)
    shown = with_few_photos(sent, _MOST_PHOTOS)
    writings, shown, left_out = fitted_together(_in_section("writing", events), shown, sources.writing_characters)
    joining = joining_of(campaign, sources.channels)
    edition = Edition(
        slug=setup.slug,
        name=setup.name,
        description=setup.description,
        rules=setup.rules,
        timezone=setup.timezone,
        theme=setup.theme,
        number=previous.number + 1 if previous else 1,
        kind=kind,
        entry=campaign.last_entry,
        at=max(interim_at, campaign.clock) if interim_at and kind == "interim" else campaign.clock,
        status=campaign.status,
        ends=campaign.timers.get("finish") or campaign.timers.get("end"),
        progress={key: value for key, value in view.items() if not isinstance(value, list | dict)},
        is_open=joining.has_room,
        joining=joining,
        winners=campaign.winners,
        secret_hash=campaign.secret_hash,
        secret=sources.secret if kind == "final" else None,
        armies=list(campaign.armies),
        table=_lines(table, sources.baseline),
        teams=_team_lines(table, sources.baseline),
        totals=_totals(sources) if kind == "final" else {},
        results=finished_battles(records),
        pending=pending_battles(campaign),
        ground=_ground(events),
        turns=turns_in(records, view["turn"]) if "turn" in view else [],
        writings=writings,
        acts=_acts(_in_section("act", events), sources.journal),
        milestones=_in_section("milestone", events),
        manoeuvres=_in_section("manoeuvre", events),
        rolls=[event for event in _in_section("untold", events) if event.is_a(Roll)],
        honours=_honours(sources, events),
        scene=None,
        chart=ScoreChart("", "", (), ()),
        writings_left_out=left_out,
        badges=badges_of(campaign),
        players=sources.players,
        contributions=shown,
        photos_left_out=sum(len(one.photos) for one in sent) - sum(len(one.photos) for one in shown),
        battles_told=_battles_told(sources, shown),
    )
    scene = scene_of(campaign, events, wording.phrase("digest", "map_subtitle", edition.context))
    return replace(edition, scene=scene, chart=_chart(edition, sources.baseline, wording))


def _ground(events: list[Event]) -> list[Ground]:
    """A place that was empty when the week began may still have been taken from an army that got there first."""
    holders = {place: army for place, (_, army) in changes_of_hands(events).items()}
    changes = facts_of(ControlChanged, events)
    losers = {one.place: one.loser for one in changes if one.loser not in (None, holders.get(one.place))}
    return [Ground(place, losers.get(place), army) for place, army in holders.items()]


def _battles_told(sources: Sources, contributions: list[Contribution]) -> list[BattleNote]:
    told, campaign = {one.battle for one in contributions if one.battle}, sources.campaign
    if not told:
        return []
    standing = [record for record in sources.journal(1, campaign.last_entry) if not record.void]
    notes = {note.battle: note for note in (*finished_battles(standing), *pending_battles(campaign))}
    return [note for number, note in notes.items() if number in told]


def _movement(now: Standing | TeamLine, before: Standing | TeamLine | None) -> Movement | None:
    return Movement(before.rank - now.rank, now.score - before.score) if before else None


def _lines(table: list[Standing], previous: Edition | None) -> list[Line]:
    before = {line.army: line for line in previous.table} if previous else {}
    return [Line(**asdict(line), movement=_movement(line, before.get(line.army))) for line in table]


def _team_lines(table: list[Standing], previous: Edition | None) -> list[TeamLine]:
    before = {line.team: line for line in previous.teams} if previous else {}
    scores = team_scores(table)
    lines = [
        TeamLine([*scores.values()].index(score) + 1, team, [line.army for line in table if line.team == team], score)
        for team, score in scores.items()
    ]
    return [replace(line, movement=_movement(line, before.get(line.team))) for line in lines]


def _totals(sources: Sources) -> dict[str, dict[str, int]]:
    campaign = sources.campaign
    records = [record for record in sources.journal(1, campaign.last_entry) if not campaign.is_void(record.number)]
    totals: dict[str, Counter[str]] = defaultdict(Counter)
    for scored in facts_of(VpChanged, (event for record in records for event in record.events)):
        totals[scored.army][SOURCES_OF_VP.get(scored.why, scored.why)] += scored.change
    return {army: {why: vp for why, vp in parts.most_common() if vp} for army, parts in totals.items()}


def _in_section(section: DigestSection, events: list[Event]) -> list[Event]:
    return [event for event in events if event.section == section]


def _acts(events: list[Event], journal: Journal) -> list[Act]:
    acts: list[Act] = []
    for event in events:
        if acts and acts[-1].event == event:
            acts[-1].times += 1
        elif rollback := event.read(RolledBack):
            voided = [undone for record in journal(rollback.first, rollback.last) for undone in record.events]
            acts.append(Act(event, voided=[undone for undone in voided if not undone.is_routine]))
        else:
            acts.append(Act(event))
    return acts


def _honours(sources: Sources, events: list[Event]) -> dict[Honour, list[Holder]]:
    """Honours belong to people (C20 to C26), so an army shows those that its player won elsewhere too."""
    previous = sources.baseline
    awarded = {(earned.army, earned.honour) for earned in facts_of(HonourEarned, events)}

    def is_new(army: str, honour: Honour) -> bool:
        if previous is None or army not in previous.armies:
            return (army, honour) in awarded
        return (army, honour) in awarded or all(holder.army != army for holder in previous.honours.get(honour, []))

    held = {army.name: sources.careers.get(army.player, Career()).honours for army in sources.campaign.active_armies}
    holders = {
        honour: [Holder(army, has[honour], is_new(army, honour)) for army, has in held.items() if has[honour]]
        for honour in get_args(Honour)
    }
    return {honour: armies for honour, armies in holders.items() if armies}


def _chart(edition: Edition, previous: Edition | None, wording: Wording) -> ScoreChart:
    title, unit, label = (
        wording.phrase("digest", f"chart_{part}", edition.context) for part in ("title", "unit", "label")
    )
    before = {series.army: series.scores for series in previous.chart.series} if previous else {}
    scores = {line.army: line.score for line in edition.table}
    series = tuple(Series(army, (*before.get(army, ()), scores[army])) for army in edition.armies)
    return ScoreChart(title, unit, (*(previous.chart.labels if previous else ()), label), series, edition.badges)
