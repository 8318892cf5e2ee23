"""Promise 1, against a real `serve`: an order that was acknowledged is never lost, and takes effect exactly once."""

import json
import re
import smtplib
from datetime import UTC, datetime

from gateway.channels.mail.keys import KEY
from tests.support.club import ADDRESS
from tests.support.forums.discourse import DiscourseStandIn
from tests.support.kills import survive_kills
from tests.support.load import UNLIMITED, Load, by_smtp, numbered_order, numbers_awarded, start_campaigns
from tests.support.loopback import free_port
from tests.support.processes import Serve, add_settings, fieldpost
from tests.support.smtp_sink import SmtpSink


def test_every_order_acts_once_and_is_answered_however_often_serve_is_killed(tmp_path):
    outcome = survive_kills(tmp_path, 2, [DiscourseStandIn], news=False)  # which would draw a map
    assert outcome.faults == {} and len(outcome.orders) == 5


def test_the_console_cron_backup_and_restore_all_work_beside_a_running_serve(make_club, tmp_path):
    club, port = make_club(UNLIMITED), free_port()
    club.now, home = datetime.now(UTC), club.home
    prompts = start_campaigns(club, "east")

    def points():
        return {
            army["name"]: army["vp"] for army in json.loads(fieldpost(home, "show", "east", "--json").out)["armies"]
        }

    with SmtpSink(login=("game", "hunter2")) as sink:
        add_settings(home, f"[smtp]\nport = {port}\n{sink.settings_table()}")
        with Serve(home) as serve:
            with Load(club, prompts, sink, by_smtp(port)) as load:
                load.wait_for_answers(1)
                for _ in range(3):
                    assert fieldpost(home, "order", "--as", "ref-east@club.example", "award 1 vp to Blue").status == 0
                    assert fieldpost(home, "tick").status == 0
                assert fieldpost(home, "backup", tmp_path / "busy.zip").status == 0
                load.finish()
            assert points() == {"Red": load.total, "Blue": 3}
            assert load.resent == 0
            logged = re.findall(r"Mail (\d+) from ref-east@club.example: 1 done", serve.log)
            assert len(set(logged)) == len(logged) == len(serve.log.splitlines()) - 1
            club.close()

            fieldpost(home, "order", "--as", "ref-east@club.example", "award 5 vp to Blue")
            assert fieldpost(home, "restore", tmp_path / "busy.zip").status == 0
            serve.wait_for("Listening", times=2)
            with smtplib.SMTP("127.0.0.1", port, "players.example") as client:
                client.sendmail("ref-east@club.example", [ADDRESS], numbered_order("east", 9999, prompts["east"]))
            sink.wait_for(lambda mail: b"In-Reply-To: <order.9999@" in mail.raw, seconds=60)
            *earlier, last = numbers_awarded(club, "east")
            assert (earlier, last, points()["Blue"]) == (list(range(len(earlier))), 9999, 3)

            assert serve.stop() == 0
            assert serve.log.endswith("Stopped.\n")
            assert not KEY.search(serve.log) and "hunter2" not in serve.log and "award" not in serve.log
