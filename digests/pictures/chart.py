"""Scores over time. Each line ends in its army's emblem and name, so there is no legend to match colours against."""

import math

import numpy as np
from matplotlib.ticker import MaxNLocator

from digests.pictures import frame, shapes, tokens
from digests.pictures.geometry import Point, Points
from digests.pictures.plan import PAGE_WIDTH
from digests.pictures.scenes import ScoreChart
from digests.pictures.sheet import LEFT, RIGHT, Box, Sheet
from digests.pictures.style import Style, mix

_MOST_NAMED = 16  # the leaders; any others are thin lines behind them
_ROW, _TEXT = 46, 26
_NAMES_WIDTH = 400


def paint_chart(chart: ScoreChart, style: Style) -> Sheet:
    scores = _scores(chart)
    leaders = sorted(scores, key=lambda army: -scores[army][-1, 1])[:_MOST_NAMED]
    values = [0, 1, *(value for line in scores.values() for value in line[:, 1])]
    ticks = MaxNLocator(7, integer=True, steps=[1, 2, 5, 10]).tick_values(min(values), max(values))
    sheet = Sheet(PAGE_WIDTH, frame.HEADING + max(480, _ROW * len(leaders)) + 110, style)
    left = frame.MARGIN + max(sheet.plain.width(f"{tick:,.0f}", _TEXT) for tick in ticks) + 16
    plot = Box(left, frame.HEADING + 30, sheet.width - frame.MARGIN - _NAMES_WIDTH, sheet.height - 80)
    editions = max([len(chart.labels), *(len(series.scores) for series in chart.series)])
    xs = np.linspace(plot.right, plot.left, editions)[::-1]

    def height_of(score: Points) -> Points:
        return np.asarray(np.interp(score, (ticks[0], ticks[-1]), (plot.bottom, plot.top)))

    frame.heading(sheet, chart.title, chart.unit)
    _grid(sheet, plot, dict(zip(ticks, height_of(np.asarray(ticks)), strict=True)))
    _editions(sheet, chart.labels, xs, plot.bottom + 42)
    lines = {
        army: np.column_stack([xs[line[:, 0].astype(int)], height_of(line[:, 1])]) for army, line in scores.items()
    }
    for army in [army for army in lines if army not in leaders]:
        sheet.draw(shapes.strokes(lines[army]), edge=sheet.theme.neutral)
    dressed = tokens.liveries(sheet, tuple(series.army for series in chart.series))
    rows = _rows([lines[army][-1, 1] for army in leaders], plot)
    for army, y in reversed(list(zip(leaders, rows, strict=True))):
        _line(sheet, lines[army], dressed[army], (plot.right + 58, y))
        _caption(sheet, army, scores[army][-1, 1], plot.right + 88, y)
    return sheet


def _scores(chart: ScoreChart) -> dict[str, Points]:
    """Each army's (edition, score) pairs. A short series belongs to a late joiner, so it ends with the others."""
    known = {
        series.army: [
            (edition, score)
            for edition, score in enumerate(series.scores, max(0, len(chart.labels) - len(series.scores)))
            if score is not None
        ]
        for series in chart.series
    }
    return {army: np.array(pairs, dtype=float) for army, pairs in known.items() if pairs}


def _grid(sheet: Sheet, plot: Box, heights: dict[float, float]) -> None:
    for tick, y in heights.items():
        colour = sheet.theme.muted if tick == 0 else mix(sheet.theme.paper, sheet.theme.muted, 0.25)
        sheet.draw(shapes.strokes([(plot.left, round(y)), (plot.right, round(y))]), edge=colour)
        sheet.write(f"{round(tick):,}", (plot.left - 16, y), _TEXT, sheet.theme.muted, align=RIGHT, bold=False)


def _editions(sheet: Sheet, labels: tuple[str, ...], xs: Points, y: float) -> None:
    """Label the latest edition, and as many before it as have room."""
    short = [sheet.plain.shorten(label, _TEXT, 160) for label in labels]
    widest = max((sheet.plain.width(label, _TEXT) for label in short), default=0)
    every = math.ceil((widest + 24) / (xs[1] - xs[0])) if len(xs) > 1 else 1
    for label, x in list(zip(short, xs, strict=False))[::-every]:
        sheet.write(label, (x, y), _TEXT, sheet.theme.muted, bold=False)


def _rows(wanted: list[float], plot: Box) -> list[float]:
    """Heights for the names, in order from the top: each near its line's end, and none on another."""
    rows: list[float] = []
    for y in wanted:
        rows.append(max(y, rows[-1] + _ROW) if rows else y)
    return [min(y, plot.bottom - _ROW * (len(rows) - 1 - place)) for place, y in enumerate(rows)]


def _line(sheet: Sheet, points: Points, livery: tokens.Livery, badge: Point) -> None:
    end = points[-1]
    sheet.draw(shapes.strokes([end, (badge[0] - 20, badge[1])]), edge=livery.colour, line=2)
    sheet.draw(shapes.strokes(points), edge=sheet.theme.outline, line=7.5)
    sheet.draw(shapes.strokes(points), edge=livery.colour, line=5)
    for x, y in points[:: -math.ceil(len(points) / 6)]:
        if livery.emblem is not None:
            sheet.draw(livery.emblem, (x, y), 10, fill=livery.colour, edge=sheet.theme.outline, line=1.5)
    tokens.piece(sheet, shapes.DISC, badge, 20, livery)


def _caption(sheet: Sheet, army: str, score: float, x: float, y: float) -> None:
    right, figure = sheet.width - frame.MARGIN + 12, f"{round(score):,}"
    name = sheet.plain.shorten(army, _TEXT, right - x - sheet.bold.width(figure, _TEXT) - 14)
    sheet.write(name, (x, y), _TEXT, sheet.theme.ink, align=LEFT, bold=False)
    sheet.write(figure, (right, y), _TEXT, sheet.theme.ink, align=RIGHT)
