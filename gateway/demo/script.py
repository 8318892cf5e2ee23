"""The demo from start to finish: its home, its campaigns, and where to look afterwards."""

import shlex
import shutil
import sys
from contextlib import closing
from datetime import timedelta
from functools import partial
from pathlib import Path

from gateway.app import real_time
from gateway.demo import forum_season, hex_season, node_season
from gateway.demo.club import DemoClub
from gateway.demo.players import NAMES, PLAYERS, REFEREE
from gateway.errors import UserError
from gateway.identity import MAIL, Identity
from gateway.orders.campaign_files import create_campaign
from gateway.orders.sign_in import new_link
from gateway.orders.transaction import game_transaction
from gateway.publishing.board import publish_board
from gateway.publishing.files import write_digest
from gateway.service.startup import open_app
from gateway.starters.files import starter_text
from parser.campaigns import read_campaign

_WEEKS = 4
_MARK = "# The demo's home. `fieldpost demo` replaces this folder.\n"
_SETTINGS = _MARK + 'address = "orders@club.example"\n\n[smtp]\nport = {port}\n'
_SITE = "\n[web]\nport = 8080\nlink_minutes = 10080\n"

say = partial(print, flush=True)


def run_demo(home: Path) -> None:
    _clear(home)
    (home / "fieldpost.toml").write_text(_SETTINGS.format(port=0))
    # It ends just before now, so that the campaigns can be played on from there.
    with closing(DemoClub(home.resolve(), real_time() - timedelta(weeks=_WEEKS, days=1, hours=8))) as club:
        say("A node campaign, The Cinder Marches, played by mail through the listener:")
        found(club, node_season.SLUG, starter_text(node_season.SLUG, referee=REFEREE))
        node_season.muster(club, say)
        for week in range(1, _WEEKS + 1):
            node_season.play_week(club, week, say)
        say("\nA hex campaign, The Fall of Anvil:")
        found(club, hex_season.SLUG, hex_season.FILE)
        hex_season.play(club, say)
        node_season.leave_things_to_do(club)
        _leave_files(club, home)
    say("\nA campaign in a forum's thread, The Crossing at Greywater:")
    thread = forum_season.play(home / "forum", real_time() - timedelta(days=10), say)
    (home / "fieldpost.toml").write_text(_SETTINGS.format(port=8025) + _SITE)
    _say_where(home, len(club.transcript), thread)
    _say_how_to_sign_in(home)


def _clear(home: Path) -> None:
    settings = home / "fieldpost.toml"
    if settings.is_file() and settings.read_bytes().startswith(_MARK.encode()) and home.resolve() != Path.cwd():
        shutil.rmtree(home)
    if home.exists() and any(home.iterdir()):
        raise UserError(
            f"{home} is not empty, and was left alone. Give the demo a new folder: fieldpost --home DIR demo"
        )
    home.mkdir(parents=True, exist_ok=True)


def found(club: DemoClub, slug: str, text: str) -> None:
    (club.app.home / f"{slug}.toml").write_text(text, encoding="utf-8")
    with game_transaction(club.app) as transaction:
        create_campaign(transaction, read_campaign(text.encode(), f"{slug}.toml"), f"{slug}.toml")
    club.settle()


def _leave_files(club: DemoClub, home: Path) -> None:
    for slug, edition in ((node_season.SLUG, _WEEKS), (hex_season.SLUG, None)):
        for format in ("smf", "html"):
            write_digest(club.app, slug, format, home / slug, edition)
    publish_board(club.app, home / "board")
    with (home / "mail.txt").open("w", encoding="utf-8") as transcript:
        for mail in club.transcript:
            body = mail.get_body(("plain",))
            headers = "".join(f"{name}: {mail[name]}\n" for name in ("From", "To", "Subject"))
            transcript.write(f"{'=' * 78}\n{headers}\n{body.get_content() if body else ''}\n")


def _command(home: Path) -> str:
    program = sys.argv[0] if Path(sys.argv[0]).name.startswith("fieldpost") else "fieldpost"
    if Path(program).is_relative_to(Path.cwd()):
        program = str(Path(program).relative_to(Path.cwd()))
    return f"{shlex.quote(program)} --home {shlex.quote(str(home))}"


def _say_where(home: Path, mails: int, thread: Path) -> None:
    order = f"{_command(home)} order --as you@players.example"
    node = home / node_season.SLUG
    say(f"\nAll {mails} mails, to read:   {home / 'mail.txt'} (ours are in the Maildir {home / 'outbox'} too)")
    maps = (next((home / slug).glob("*map*.png")) for slug in (node_season.SLUG, hex_season.SLUG))
    say(f"The maps:                 {' and '.join(map(str, maps))}")
    say(f"The forum thread:         {thread}")
    say(f"A post to paste, for SMF: {min(node.glob('*smf*'))}")
    say(f"The digest, as mailed:    {next(node.glob('*.html'))}")
    say(f"The public board:         {home / 'board' / 'index.html'}")
    say(f'\nSend an order of your own:\n  {order} "join marches as The Late Arrivals"\n  {order} status')


def _say_how_to_sign_in(home: Path) -> None:
    player = PLAYERS[0].address
    say(f"\nOr play on in a browser. Start the site:\n  {_command(home)} serve\nThen open one of these links:")
    with closing(open_app(home.resolve())) as app, game_transaction(app) as transaction:
        for who, address in (f"As {NAMES[player]}, a player:", player), ("As the referee:", REFEREE):
            say(f"  {who:<30}{new_link(transaction, Identity(MAIL, address)).link}")
    say(f'Each works once. For another:\n  {_command(home)} order --as {player} "sign in"')
