"""Killing a real `serve` at random moments under load."""

import random
import time
from contextlib import ExitStack, closing
from datetime import UTC, datetime

from tests.support.club import Club
from tests.support.imap_servers import imap_server
from tests.support.load import UNLIMITED, Load, by_imap, by_smtp, start_campaigns
from tests.support.loopback import free_port
from tests.support.processes import Serve, add_settings
from tests.support.smtp_sink import SmtpSink


def survive_kills(home, transport, kills):
    """Gives the load, having checked that every order of it acted once and was confirmed."""
    chance, port = random.Random(transport), free_port()
    with ExitStack() as stack:
        club = stack.enter_context(closing(Club(home, UNLIMITED)))
        club.now = datetime.now(UTC)
        prompts = start_campaigns(club, "east", "west")
        sink = stack.enter_context(SmtpSink())
        add_settings(home, f"[smtp]\nport = {port}\n{sink.settings_table()}")
        send = by_smtp(port)
        if transport == "imap":
            mailbox = stack.enter_context(imap_server())
            add_settings(home, f"{mailbox.settings_table()}poll_seconds = 0.2")
            send = by_imap(mailbox)
        serve = stack.enter_context(Serve(home))
        load = stack.enter_context(Load(club, prompts, sink, send))
        for kill in range(1, kills + 1):
            if kill % 10:
                load.wait_for_answers(1)
                time.sleep(chance.uniform(0, 0.3))
            else:  # while it starts
                time.sleep(chance.uniform(0, 1.5))
            serve.kill()
            serve.start()
        load.wait_for_answers(1)
        load.finish()
        assert serve.stop() == 0 and "Traceback" not in serve.log, serve.log
    return load
