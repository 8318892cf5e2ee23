"""The recipe in docs/architecture.md is the whole job, and what is written for people decides nothing.

Each test changes the product, so it runs in a process of its own.
"""

import json
import os
import shutil
import subprocess
import sys

import pytest

from engine.rulesets import every_order
from tests.support.fact_classes import PACKAGES, ROOT

HANDLER = """
from engine.core.order_book import RUNNING, Order
from engine.node.actions import Scout
from engine.node.forces import own_force
from engine.node.node_map import NodeMap
from engine.node.outputs.events import Scouted

@Order(Scout, "player", RUNNING, title="scout", usage="scout NODE with FORCE", example="scout Mill with Spear",
       help="Looks at a node.", ending="known name")
def scout(transition, action):
    force, node = own_force(transition, action.force), transition.setup.node_map.find(action.node)
    transition.emit(Scouted(army=force.army, node=node))
"""
ADDITIONS = {
    "engine/node/actions.py": 'class Scout(Action, frozen=True, tag="Scout"):\n    node: str\n    force: str',
    "parser/english/grammar/node.lark": '%extend order: scout\nscout: "scout" NAME_BEFORE_WITH "with" TEXT',
    "engine/node/scouting.py": HANDLER,
    "engine/node/outputs/events.py": 'class Scouted(Manoeuvre, frozen=True, tag="scouted"):\n army: str\n node: str',
    "templates/node/events.txt": "{% block scouted %}{{ army }} scouted {{ node }}.{% endblock %}",
    "engine/node/options.py": 'OFFERS[actions.Scout] = lambda _: [Offer("scout Mill with Spear")]',
}
PLAY = """
import json, sys
from pathlib import Path
from engine import steps
from engine.core.transition import Actor
from tests.support.club import Club, address_of
from tests.support.stories import begin

begin(club := Club(Path("home")))
answers = [club.send("ann", text)[1] for text in json.load(sys.stdin)]
offered = steps.options(club.campaign, Actor(address_of("ann")), club.now)
print(json.dumps([answers, [option.example for option in offered]]))
"""
READ = """
import json, sys
from engine.rulesets import every_order

prose, texts = json.load(sys.stdin)
for order in every_order() if prose else ():
    for field in ("usage", "example", "help"):
        object.__setattr__(order, field, prose)

from parser.orders.script import script_of_text

def reading(script):
    orders = [(one.action, one.literal, one.mistake and one.mistake.cause) for one in script.statements]
    return repr((orders, script.ignored_lines))

print(json.dumps([reading(script_of_text(text)) for text in texts]))
"""


def run(folder, program, given):
    environment = os.environ | {"PYTHONPATH": os.pathsep.join((str(folder), str(ROOT)))}
    command = [sys.executable, "-c", program]
    done = subprocess.run(command, input=json.dumps(given), cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture
def with_scout(tmp_path):
    for package in (*PACKAGES, "templates"):
        shutil.copytree(ROOT / package, tmp_path / package)
    for name, text in ADDITIONS.items():
        with (tmp_path / name).open("a") as file:
            file.write(f"\n{text}\n")
    rules = tmp_path / "engine/node/rules.py"
    rules.write_text("from engine.node.scouting import scout\n" + rules.read_text().replace("Book(", "Book(scout,"))
    return tmp_path


def test_an_order_added_by_the_recipe_runs_is_offered_and_leaves_chat_alone(with_scout):
    texts = ["scout mill with spear", "Scout squad did well tonight\nmove Spear to Cross", "help scout", "history"]
    (done, below_chat, explained, history), offered = run(with_scout, PLAY, texts)
    assert "Rust Host scouted Mill." in done and "Rust Host scouted Mill." in history
    assert "from Karsk to Cross" in below_chat
    assert "Looks at a node." in explained and "scout Mill with Spear" in offered


def test_rewriting_every_usage_example_and_help_changes_no_reading(tmp_path):
    texts = ["join marches as Why Not?"]
    for order in every_order():
        first, _, block = order.example.partition("\n")
        texts += [f"{first}{tail}\n{block}\nstatus" for tail in ("", "?", " if you like", ", what a game!")]
        texts.append(f"{order.verb.title()} squad did well tonight\nstatus")
    as_written = run(tmp_path, READ, [None, texts])
    assert "army='Why Not?'" in as_written[0]
    for prose in "words", "do NAME as ARMY TEXT … end":
        assert run(tmp_path, READ, [prose, texts]) == as_written
