"""What each page of the site costs at 20 armies, and how long a mail takes while the site is flooded."""

import multiprocessing
import socket
import statistics
import tempfile
import threading
import time
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import httpx

from benchmarks.rig import ROSTER, Home, Sink, campaign_file, seconds_for, wait_for_port
from engine.hex.board import hex_name
from gateway.service.rounds import order_at_console
from gateway.service.startup import open_app
from tests.support.loopback import free_port
from tests.support.site import LINK, Site, Visitor, running_site

ARMIES, NODES, LAPS, ROUNDS = 20, 60, 20, 9
FLOODERS, IDLERS, MAILS = 20, 300, 40


def play_nodes(site: Site) -> None:
    """Each army marches out and back many times, and half of them are in battles."""
    club = site.club.create(text=campaign_file("ring", ARMIES, NODES).decode())
    for army in range(ARMIES):
        club.does(f"p{army}", f"join ring as Army {army}\ncreate force Force {army}\n{ROSTER}\nend")
    club.does("ref", "campaign ring\nstart")
    homes = [int(force.node.split()[1]) for force in club.campaign.game.forces.values()]
    for lap in range(LAPS):
        for army, home in enumerate(homes):
            club.does(f"p{army}", f"campaign ring\nmove Force {army} to Node {home + 1 - lap % 2}")
    for army in range(0, ARMIES // 2, 2):
        club.does("ref", f"campaign ring\nas Army {army}: challenge Army {army + 1}")
        club.does(f"p{army}", "campaign ring\nI won")
        club.does(f"p{army + 1}", "campaign ring\ndispute")


def play_hexes(site: Site) -> None:
    """The second turn, on 480 hexes. Each army has a fleet and two garrisons."""
    rows = "\n".join(" ".join("a" * 2 * ARMIES if row in (2, 3) else "." * 2 * ARMIES) for row in range(12))
    starts = [hex_name(2 * army, 1) for army in range(ARMIES)]
    head = 'slug = "wide"\nname = "Wide"\nrules = "hex"\nreferees = ["ref@club.example"]\nopen = true'
    club = site.club.create(
        text=f"{head}\n[board]\nrows = '''\n{rows}\n'''\nplanets = {{ a = 'Long' }}\nstarts = {starts}"
    )
    for army in range(ARMIES):
        club.enlist(f"p{army}", f"Army{army}")
    club.does("ref", "campaign wide\nstart")
    for army in range(ARMIES):
        home, east = hex_name(2 * army, 2), hex_name(2 * army + 1, 2)
        orders = f"land 9000 from Army{army} Fleet on {home}\nattack {east} from {home} with 2000\nready"
        club.does(f"p{army}", f"campaign wide\n{orders}")


def play_tournament(site: Site) -> None:
    club = site.club.create("cup")
    for army in range(ARMIES):
        club.enlist(f"p{army}", f"Army{army}")
    club.does("ref", "campaign cup\nstart")


def milliseconds(visitor: Visitor, path: str) -> float:
    """Of processor time, the client's included."""
    began = time.process_time()
    visitor.client.get(path).raise_for_status()
    return 1000 * (time.process_time() - began)


def measure_pages(site: Site) -> None:
    player, referee = site.visitor("p0"), site.visitor("ref")

    def median(visitor: Visitor, path: str, change: str | None = None) -> float:
        def once() -> float:
            if change:
                site.club.does("ref", f"campaign {change}\nannounce\nNews {time.time()}\nend")
            return milliseconds(visitor, path)

        return statistics.median(once() for _ in range(ROUNDS))

    def slowest_link(visitor: Visitor, path: str) -> tuple[float, str]:
        links = (link["href"] for link in visitor.open(path).soup.select(".menu a"))
        suspects = sorted((min(milliseconds(visitor, link) for _ in range(2)), link) for link in links)[-3:]
        return max((median(visitor, link), link.rpartition("/")[2]) for _, link in suspects)

    print(f"{'processor ms':<14}{'player':>8}{'referee':>9}{'board':>7}{'changed':>9}  slowest page of one order")
    for slug in ("ring", "wide", "cup"):
        own, ruling, board = f"/play/{slug}", f"/referee/{slug}", f"/{slug}/index.html"
        slowest, order = max(slowest_link(player, own), slowest_link(referee, ruling))
        print(
            f"{slug:<14}{median(player, own):>8.0f}{median(referee, ruling):>9.0f}{median(player, board):>7.0f}"
            f"{median(player, board, slug):>9.0f}  {slowest:.0f} ({order})"
        )


def flood(
    url: str, cookies: dict[str, str], port: int, served: "multiprocessing.sharedctypes.Synchronized[int]"
) -> None:
    """Some ask for the player's page as fast as it comes, and many more never finish asking."""

    def ask() -> None:
        with httpx.Client(cookies=cookies, trust_env=False, verify=False, timeout=60) as client:
            while True:
                with suppress(httpx.TransportError):
                    if client.get(url).is_success:
                        served.value += 1

    idlers = [socket.create_connection(("127.0.0.1", port)) for _ in range(IDLERS)]
    for idler in idlers:
        with suppress(OSError):
            idler.sendall(b"GET / HTTP/1.1\r\n")
    for thread in [threading.Thread(target=ask) for _ in range(FLOODERS)]:
        thread.start()


def measure_mail(folder: Path) -> None:
    with Sink() as sink, ExitStack() as stack:
        home, port, forking = Home(folder, sink.port, ARMIES, NODES), free_port(), multiprocessing.get_context("fork")
        with (folder / "fieldpost.toml").open("a") as settings:
            settings.write(f"[web]\nport = {port}\n")
        with closing(open_app(folder)) as app:
            link = LINK.search(order_at_console(app, "p0@players.example", None, "sign in")[1])[0]
        stack.enter_context(home.serving())
        wait_for_port(port)
        visitor = Visitor(f"http://127.0.0.1:{port}")
        visitor.open(link).press("Sign in")

        def report(what: str) -> None:
            lone = []
            for _ in range(MAILS):
                time.sleep(0.1)
                lone.append(1000 * seconds_for(home, sink, 1))
            rate = 10 * MAILS / seconds_for(home, sink, 10 * MAILS)
            print(
                f"{what:<14}{statistics.median(lone):>13.0f}{statistics.quantiles(lone, n=10)[-1]:>13.0f}{rate:>16.0f}"
            )

        seconds_for(home, sink, MAILS)
        print(f"\n{'the site is':<14}{'lone mail, ms':>13}{'9th decile':>13}{'mails a second':>16}")
        report("idle")
        served = forking.Value("i")
        arguments = (f"http://127.0.0.1:{port}/play/ring", dict(visitor.client.cookies), port, served)
        flooder = forking.Process(target=flood, args=arguments, daemon=True)
        flooder.start()
        stack.callback(flooder.kill)
        time.sleep(3)  # the site's allowance for a burst
        report("flooded")
        print(f"{served.value} pages were served meanwhile.")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        with running_site(Path(scratch, "pages")) as site:
            for play in (play_nodes, play_hexes, play_tournament):
                play(site)
            measure_pages(site)
        measure_mail(Path(scratch, "mail"))


if __name__ == "__main__":
    main()
