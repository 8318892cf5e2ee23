"""How long pictures take to draw, against a plain matplotlib drawing of the same 300 hexes."""

import math
import statistics
import time
from collections.abc import Callable
from functools import partial
from io import BytesIO
from itertools import count

from matplotlib.figure import Figure
from matplotlib.patches import RegularPolygon
from msgspec.structs import replace
from PIL import Image

from digests.pictures.drawing import draw_chart, draw_map, draw_timelapse
from digests.pictures.scenes import HexScene, NodeScene
from digests.pictures.style import Style, army_colour
from tests.support.scenes import at_war, grid_scene, hex_scene, noisy_picture, score_chart, starter_scene

_REGIONS = (f"Region {number}" for number in count())


def plain_matplotlib(scene: HexScene) -> bytes:
    """A patch and a name for each hex, and the points of garrisons: no fleets, arrows, legend or limit on size."""
    figure = Figure(figsize=(12, 12), dpi=100)
    axes = figure.add_axes((0, 0, 1, 1), xlim=(-1.5, 30), ylim=(27, -1.5), aspect="equal")
    axes.set_axis_off()
    for cell in scene.hexes:
        x, y = 1.5 * cell.column, math.sqrt(3) * (cell.row + cell.column % 2 / 2)
        colour = army_colour(scene.armies.index(cell.owner), "scifi") if cell.owner else "white"
        axes.add_patch(RegularPolygon((x, y), 6, radius=1, orientation=math.pi / 6, facecolor=colour, edgecolor="grey"))
        axes.text(x, y, f"{cell.name}\n{cell.garrison}" if cell.owner else cell.name, ha="center", va="center")
    file = BytesIO()
    figure.savefig(file, format="png")
    return file.getvalue()


def draw_afresh(scene: NodeScene, style: Style) -> bytes:
    """A layout is remembered, so each run's nodes get a region that none has had before."""
    region = next(_REGIONS)
    return draw_map(replace(scene, nodes=tuple(replace(node, region=region) for node in scene.nodes)), style)


def measure(name: str, draw: Callable[[], bytes], runs: int) -> float:
    seconds = []
    for _ in range(runs):
        start = time.process_time()
        picture = draw()
        seconds.append(time.process_time() - start)
    width, height = Image.open(BytesIO(picture)).size
    median = statistics.median(seconds)
    print(f"{name:<30}{seconds[0]:>8.2f}{median:>8.2f}{len(picture):>11,}  {width} × {height}")
    return median


def main() -> None:
    style, board, marches = Style(), hex_scene(20, 15), starter_scene("marches")
    weeks = [at_war(marches, seed=week) for week in range(12)]
    world = at_war(grid_scene(1000), 16)
    print(f"{'Processor seconds':<30}{'first':>8}{'median':>8}{'bytes':>11}  pixels")
    plain = measure("300 hexes, plain matplotlib", partial(plain_matplotlib, board), 5)
    ours = measure("300 hexes", partial(draw_map, board, style), 5)
    measure("600 hexes", partial(draw_map, hex_scene(30, 20, 12), style), 3)
    measure("The Cinder Marches", partial(draw_map, weeks[0], style), 5)
    measure("100 nodes, laid out", partial(draw_afresh, at_war(grid_scene(100), 16), style), 3)
    large = measure("1,000 nodes, laid out", partial(draw_afresh, world, style), 3)
    own_part = replace(world, highlight=world.armies[0], is_cropped=True)
    large = max(large, measure("One army's part, laid out", partial(draw_afresh, own_part, style), 3))
    noise = Style(backgrounds={"noise": noisy_picture()})
    measure("The Marches over a picture", partial(draw_map, replace(weeks[0], background="noise"), noise), 3)
    measure("Chart of 8 armies", partial(draw_chart, score_chart(), style), 5)
    measure("Time-lapse of 12 weeks", partial(draw_timelapse, weeks, style), 1)
    print(f"\n300 hexes take {ours / plain:.0%} of plain matplotlib's time.")
    if ours > plain:
        raise SystemExit("That is over the target of 100%.")
    if large > 2:
        raise SystemExit("1,000 nodes take over the target of 2 seconds.")


if __name__ == "__main__":
    main()
