"""Scenes in mid-campaign, for the tests and benchmarks of the pictures."""

import random
import tomllib
from importlib.resources import files
from io import BytesIO

from msgspec.structs import replace
from PIL import Image

from digests.pictures.scenes import Arrow, Fleet, Force, Hex, HexScene, Node, NodeScene, ScoreChart, Series

STARTERS = ("marches", "reach", "vale")
ARMIES = (
    *("The Iron Choir", "Scrap Kings", "Verdant Host", "Sun Lancers", "Красная Заря", "Night Ledger", "Ωμέγα Guard"),
    *("Pale Company", "Mud Saints", "Violet Hour", "Glass Swarm", "Moss Wardens", "Tide Callers", "Rose Regiment"),
    *("Dusk Heralds", "Far Watch"),
)
SYMBOLS = {"city": "city", "castle": "city", "spaceport": "port", "space": "space", "lane": "space"}


def starter_file(slug):
    return tomllib.loads(files("gateway").joinpath(f"starters/{slug}.toml").read_text(encoding="utf-8"))


def starter_scene(slug):
    """A shipped map before the campaign starts."""
    file = starter_file(slug)
    nodes = tuple(
        Node(n["name"], n["kind"], SYMBOLS.get(n["kind"], "ground"), tuple(n["position"]), n.get("planet"))
        for n in file["nodes"]
    )
    links = tuple((node["name"], other) for node in file["nodes"] for other in node.get("links", ()))
    return NodeScene(file["name"], "Week 4 · Sunday 31 January", (), nodes, links)


def grid_scene(count, seed=1):
    """Nodes without positions, linked like a grid with gaps."""
    dice, side = random.Random(seed), round(count**0.5)
    first, last = ["Ash", "Iron", "Cold", "High", "Grey", "Salt", "Old"], ["ford", " Gate", "moor", " Crossing", "wick"]
    names = [f"{dice.choice(first)}{dice.choice(last)} {number}" for number in range(count)]
    kinds = ["city" if number % 7 == 0 else "ground" for number in range(count)]
    across = [(n, n + 1) for n in range(count - 1) if (n + 1) % side]
    down = [(n, n + side) for n in range(count - side) if n % side == 0 or dice.random() < 0.7]
    nodes = tuple(Node(name, kind, kind) for name, kind in zip(names, kinds, strict=True))
    return NodeScene("The Wide World", "Week 9", (), nodes, tuple((names[a], names[b]) for a, b in across + down))


def at_war(scene, armies=8, seed=1):
    """Give each army a city and ground near it, and scatter forces and battles."""
    dice = random.Random(seed)
    cities = [node.name for node in scene.nodes if node.symbol == "city"]
    names = tuple(ARMIES[n] if n < len(ARMIES) else f"Army {n + 1}" for n in range(armies))
    owners = dict(zip(cities, names * len(cities), strict=False))
    for link in dice.sample(scene.links, len(scene.links)):
        for held, beside in (link, link[::-1]):
            if held in owners and dice.random() < 0.5:
                owners.setdefault(beside, owners[held])

    def occupied(number, node):
        owner, roll = owners.get(node.name), dice.random()
        if owner is None:
            return node
        forces = [Force("First Spear", owner)] * ((roll < 0.55) + (roll > 0.45 and roll < 0.55))
        if roll < 0.15:
            forces.append(Force("Raiders", names[names.index(owner) - 1]))
        battles = (number + 1,) if roll < 0.15 else ()
        return replace(node, owner=owner, forces=tuple(forces), battles=battles, changed=dice.random() < 0.2)

    return replace(scene, armies=names, nodes=tuple(occupied(*pair) for pair in enumerate(scene.nodes)))


def noisy_picture(size=(1200, 900)):
    """Detail everywhere, as in a photograph: what a PNG stores worst."""
    small = (size[0] // 6, size[1] // 6)
    file = BytesIO()
    Image.frombytes("RGB", small, random.Random(1).randbytes(3 * small[0] * small[1])).resize(size).save(file, "JPEG")
    return file.getvalue()


def hex_name(column, row):
    return f"{'A' * (column // 26)}{chr(65 + column % 26)}{row + 1}"


def hex_scene(columns, rows, armies=6, seed=1):
    """Planets of four hexes at even spaces, with garrisons, fleets and arrows."""
    dice, names = random.Random(seed), ARMIES[:armies]
    planets = ["Aster", "Brill", "Corvane", "Drossa", "Eventide", "Fallow", "Gannet"]
    hexes, fleets, arrows = [], [], []
    for column in range(columns):
        for row in range(rows):
            name, army, roll = hex_name(column, row), dice.choice(names), dice.random()
            if column % 5 in (2, 3) and row % 4 in (1, 2):
                number = column // 5 + row // 4 * -(-columns // 5)
                planet = f"{planets[number % 7]} {number // 7 or ''}".strip()
                held = (army, dice.randrange(500, 14000, 250), roll < 0.25, 0.2 < roll < 0.35) if roll < 0.75 else ()
                hexes.append(Hex(column, row, name, planet, *held))
                if roll < 0.3:
                    arrows.append(Arrow(hex_name(column - 1, row), name, army, "attack"))
                continue
            hexes.append(Hex(column, row, name))
            if roll < 0.1 and column > 1:
                fleets += [Fleet(f"{army} Fleet", army, name, dice.randrange(2000, 12000, 500))] * (1 + (roll < 0.03))
                arrows.append(Arrow(hex_name(column - 2, row), name, army))
    return HexScene("The Twin Worlds", "Turn 4 of 10", names, tuple(hexes), tuple(fleets), tuple(arrows))


def score_chart(armies=8, weeks=10, seed=1):
    dice = random.Random(seed)
    gains = [[dice.randrange(2, 10 + army % 5 * 3) for _ in range(weeks)] for army in range(armies)]
    series = tuple(
        Series(ARMIES[army] if army < 16 else f"Army {army + 1}", tuple(sum(gain[: week + 1]) for week in range(weeks)))
        for army, gain in enumerate(gains)
    )
    return ScoreChart("The race so far", "Victory points", tuple(f"Week {week + 1}" for week in range(weeks)), series)
