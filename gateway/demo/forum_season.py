"""A week of a node campaign in a forum's thread, in a home that has no mailbox."""

from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from pathlib import Path

from gateway.channels.forum.protocol import Member
from gateway.demo.forum import DemoForum
from gateway.demo.players import PLAYERS, Player
from gateway.orders.campaign_files import create_campaign
from gateway.orders.transaction import game_transaction
from gateway.service.deadlines import fire_due
from gateway.service.rounds import read_forums, send_everything, take_earlier_mail
from gateway.service.startup import open_app
from parser.campaigns import read_campaign

_SAM, _ANN, _BO, _WATCHER = (Member(str(id), name) for id, name in enumerate(("Sam", "Ann", "Bo", "Gus"), 2))
_SETTINGS = """\
[[forums]]
kind = "discourse"
campaign = "crossing"
orders = true
url = "https://forum.club.example"
username = "Fieldpost"
api_key = "not used by the demo"
topic_id = 1
"""
_CAMPAIGN = f"""\
slug = "crossing"
name = "The Crossing at Greywater"
rules = "node"
timezone = "Europe/London"
referees = ["discourse:{_SAM.id}"]
open = true
theme = "parchment"
nodes = [
  {{ name = "Westwatch", kind = "city", position = [0, 2], links = ["Greywater", "Old Mill"] }},
  {{ name = "Eastgate", kind = "city", position = [6, 2], links = ["Greywater", "Heron Marsh"] }},
  {{ name = "Highcairn", kind = "city", position = [3, 0], links = ["Old Mill", "Heron Marsh", "Greywater"] }},
  {{ name = "Greywater", position = [3, 3] }},
  {{ name = "Old Mill", position = [1, 0.5] }},
  {{ name = "Heron Marsh", position = [5, 0.5] }},
]
"""


class _Thread:
    def __init__(self, home: Path, opening: datetime) -> None:
        self.now = opening
        self.app = open_app(home)
        self.app.clock, self.app.is_rehearsal = lambda: self.now, True
        self.forum = self.app.stand_in_forum = DemoForum(self.app)

    def posts(self, *posts: tuple[Member, str], hours: float = 1) -> None:
        """Members post, and then Fieldpost polls."""
        for member, text in posts:
            self.now += timedelta(minutes=7)
            self.forum.write(member, text)
        self.now += timedelta(minutes=1)
        read_forums(self.app)
        take_earlier_mail(self.app)
        fire_due(self.app)
        send_everything(self.app)
        self.now += timedelta(hours=hours)


def play(home: Path, opening: datetime, say: Callable[[str], None]) -> Path:
    """Gives the page that shows the thread."""
    home.mkdir()
    (home / "fieldpost.toml").write_text(_SETTINGS)
    thread, setup = _Thread(home, opening), read_campaign(_CAMPAIGN.encode(), "crossing.toml")
    with closing(thread.app):
        with game_transaction(thread.app) as transaction:
            create_campaign(transaction, setup, "crossing.toml")
        thread.posts()
        thread.posts((_ANN, _joining(PLAYERS[0])), (_BO, _joining(PLAYERS[1])))
        thread.posts((_SAM, "@Fieldpost everyone is in, so let's start the campaign"))
        thread.posts(
            (_BO, f"move {PLAYERS[1].force} to Greywater"),
            (_WATCHER, "That bridge is going to get crowded."),
            (_ANN, f"@Fieldpost send {PLAYERS[0].force} to Greywater, please"),
            hours=50,
        )
        thread.posts((_ANN, "@Fieldpost I beat Bo 45-30"), (_BO, "@Fieldpost yes, well played"), hours=7 * 24)
        thread.posts()
        thread.forum.write_page(home / "thread.html", setup.name)
    say("Two members joined, marched and settled a battle, all in the thread. An onlooker's talk was left alone.")
    return home / "thread.html"


def _joining(player: Player) -> str:
    leader, troops, elite = player.units
    roster = f"HQ: {leader}, 250\nTroops: {troops}, 400\nTroops: {elite}, 600"
    return f"join crossing as {player.army} playing {player.faction}\ncreate force {player.force}\n{roster}\nend"
