"""The way in to every picture. Importing this loads matplotlib, so do it only when there is something to draw.

Each function is safe to call from any thread, and gives the same bytes for the same arguments.
"""

from collections.abc import Sequence

import numpy as np
from msgspec.structs import replace

from digests.pictures.chart import paint_chart
from digests.pictures.encoding import gif_of, png_of, png_within
from digests.pictures.hex_map import paint_hexes
from digests.pictures.honours import paint_honour
from digests.pictures.node_map import paint_nodes
from digests.pictures.scenes import NodeScene, Scene, ScoreChart
from digests.pictures.sheet import Sheet
from digests.pictures.style import Style

# SMF takes 128 KB for one picture and 192 KB for a post, which has a map and a chart.
MAP_BYTES = 120_000
CHART_BYTES = 60_000
MOST_FRAMES = 40


def draw_map(scene: Scene, style: Style) -> bytes:
    """A PNG of at most MAP_BYTES."""
    return png_within(paint_map(scene, style), MAP_BYTES)


def draw_chart(chart: ScoreChart, style: Style) -> bytes:
    """A PNG of at most CHART_BYTES."""
    return png_within(paint_chart(chart, _with_badges(style, chart)), CHART_BYTES)


def draw_timelapse(scenes: Sequence[Scene], style: Style) -> bytes:
    """An animated GIF, oldest scene first. A long campaign is sampled evenly, keeping its first and last scenes."""
    if not scenes:
        raise ValueError("A time-lapse needs at least one scene.")
    chosen = np.linspace(0, len(scenes) - 1, min(len(scenes), MOST_FRAMES)).round().astype(int)
    return gif_of([paint_map(scenes[index], style) for index in chosen])


def draw_honour(name: str, pixels: int = 96) -> bytes:
    """A square PNG with a clear background."""
    return png_of(paint_honour(name).image(background="none").resize((pixels, pixels)))


def paint_map(scene: Scene, style: Style) -> Sheet:
    style = _with_badges(style, scene)
    return paint_nodes(scene, style) if isinstance(scene, NodeScene) else paint_hexes(scene, style)


def _with_badges(style: Style, subject: Scene | ScoreChart) -> Style:
    return replace(style, badges={badge.army: badge for badge in subject.badges})
