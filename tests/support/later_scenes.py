"""Scenes for the orders that `replies.py` has none for. Each goes on from one of its scenes."""

from tests.support.photos import logo, photo
from tests.support.replies import NAMES, ROSTER, Scene, founded, scenes_in

_RAIDERS = '[[factions]]\nname = "Raiders"\ndeeds = [{ name = "Plunder", vp = 2 }]'
_LIST = "casualties\nWarriors, 600, intact\nMob, sixty-odd, destroyed\nend"


def every_scene(folder):
    scenes = scenes_in(folder)
    return scenes | dict([*_node_scenes(scenes, folder), *_hex_scenes(scenes), *_tournament_scenes(folder)])


def _from(scene, *orders):
    scene.table.restore(scene.saved)
    for who, text in orders:
        receipt, confirmation = scene.table.order(who, text)
        assert not receipt.failed, confirmation
    return scene.table


def _node_scenes(scenes, folder):
    march, pairing = scenes["march"], scenes["pairing"]
    yield "onlooker", Scene(_from(pairing), "cy")
    yield "challenged", Scene(_from(march, ("bob", "challenge Rust Host")), "ann")
    standing_in = ("cy", "stand in for Rust Host"), ("ann", "accept"), ("bob", "accept")
    yield "standing-in", Scene(_from(pairing, *standing_in), "cy")
    yield (
        "in-reserve",
        Scene(_from(march, ("dave", "give 200 ap to all"), ("ann", "copy force First Spear as Second Spear")), "ann"),
    )
    yield "reinforced", Scene(_from(march, ("ann", "add to First Spear\nTroops: Riveters, 100\nend")), "ann")
    yield "paused", Scene(_from(march, ("dave", "pause")), "dave")
    yield "two-referees", Scene(_from(march, ("dave", "add referee sam@club.example")), "dave")
    table = _from(march)
    table.say("dave", "confirm", table.say("dave", "end campaign"))
    yield "closing", Scene(table, "dave")
    (deeds := folder / "deeds").mkdir()
    table = founded(deeds, "marches", {"bob": "Iron Choir playing Raiders", "cy": "Pale Court"}, _RAIDERS)
    table.order("dave", "start")
    table.order("bob", f"create force Plainsong\n{ROSTER}\ndeploy Plainsong to Tallow")
    yield "raiding", Scene(table, "bob")
    yield "moved", Scene(_from(march, ("ann", "move First Spear to Southfall")), "ann")
    yield "closed", Scene(_from(march, ("dave", "close Southfall")), "dave")
    table = _from(scenes["report"], ("bob", "approve"))
    yield "settled", (settled := Scene(table, "ann"))
    yield "settled-refereeing", Scene(table, "dave")
    table = _from(settled, ("ann", "write-up battle 1\nThe gate fell at dusk.\nend"))
    for order, picture in (("emblem", logo()), ("add photos to battle 1", photo(size=(800, 600)))):
        table.write("ann", order, answering=settled.mail, files={"picture.jpg": picture})
    yield "published", Scene(table, "ann")
    table.say("ann", "add address ann@work.example")
    table.reply("ann@work.example", "confirm")
    yield "two-addresses", Scene(table, "ann")


def _hex_scenes(scenes):
    yield "readied", Scene(_from(scenes["turn"], ("cy", "ready")), "cy")
    yield "may-embark", Scene(_from(scenes["turn"], ("dave", "set embark to true")), "cy")
    attacked = scenes["attacked"]
    late = Scene(_from(attacked, ("dave", "close step")), "cy")
    late.mail = attacked.mail
    yield "too-late", late
    table = _from(scenes["hex-pairing"])
    table.say("cy", f"report loss\n{_LIST}")
    yield "unread-line", Scene(table, "cy", is_answer=True)
    table = _from(scenes["hex-pairing"])
    table.say("cy", "report loss\ncasualties\nWarriors, 600, destroyed\nend")
    yield "short-list", Scene(table, "cy", is_answer=True)


def _tournament_scenes(folder):
    armies = dict(zip(NAMES, ("Rust Host", "Iron Choir", "Pale Court"), strict=False))
    table = founded(folder, "cup", armies)
    table.order("bob", "create force Plainsong\nHQ: Precentor, 200\nTroops: Choristers, 400\nend")
    yield "entrant", Scene(table, "ann", is_answer=True)
    yield "organiser", Scene(table, "dave", is_answer=True)
