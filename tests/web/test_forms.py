"""A form acts once, in its turn, and only on what its page showed."""

import threading

import pytest

from gateway.channels.mail.intake.reception import receive
from gateway.channels.web import reader, submissions
from gateway.service.inbox_worker import handle_waiting
from gateway.storage import people
from gateway.storage.arrivals import Arrival
from tests.support import stories
from tests.support.club import ADDRESS, compose
from tests.support.hex_table import HexTable
from tests.support.site import running_site


@pytest.fixture
def no_waiting(monkeypatch):
    monkeypatch.setattr(submissions, "_WAIT_SECONDS", 0)


def test_c65_a_form_sent_twice_acts_once(site):
    stories.begin(club := site.club)
    page = site.visitor("ref").open("/play").follow("Give action points")
    before, send, answers = club.army("Rust Host")["ap"], page.filled("Give action points", ap=7), []
    threads = [threading.Thread(target=lambda: answers.append(send().answer)) for _ in range(2)]
    [thread.start() for thread in threads], [thread.join() for thread in threads]
    assert {send().answer} == set(answers) and answers[0].startswith("Done")
    assert club.army("Rust Host")["ap"] == before + 7
    page.visitor.open(page.path).press("Give action points", ap=7)
    assert club.army("Rust Host")["ap"] == before + 14


def test_c65_a_stale_form_is_refused_with_the_present_state(site):
    stories.begin(club := site.club, 3)
    ann = site.visitor("ann")
    page = ann.open("/play")
    club.does("bo", "move Veil to Cross")
    refused = page.press("Cross")
    assert "things have changed" in refused.answer and "Veil (Pale Court)" in refused and not club.state["battles"]
    assert page.press("Mill").answer.startswith("Done")  # what others do elsewhere changes nothing

    page = ann.open("/play")
    club.does("ann", "move Spear to Karsk")
    assert "things have changed" in page.press("Send", words="move Spear to Mill").answer

    page = ann.open("/play").press("Cross")
    club.does("bo", "I won")
    page, ruling = ann.open("/play"), site.visitor("ref").open("/play").follow("Rule on a battle")
    club.does("bo", "report win 90-0")
    assert "90-0" in page.press("Yes, that is right") and stories.battle_status(club) == "reported"
    assert "things have changed" in ruling.press("Rule on a battle", "Battle 1: A draw").answer


def test_c65_a_hex_order_is_for_the_step_that_its_page_showed_whatever_rivals_file(site):
    table = HexTable(site.club)
    page = site.visitor("ann").open("/play")
    site.club.does("bo", "land 1000 from Bronze Fleet on E2")
    page = page.press("Move", destination="B1")
    assert page.answer.startswith("Done")
    table.orders()
    assert "things have changed" in page.press("Move", destination="A1").answer and not site.club.campaign.sealed


def test_c65_a_form_keeps_its_place_among_mail_and_outlasts_the_process(tmp_path, no_waiting, make_club):
    with running_site(tmp_path / "home0") as site:
        stories.begin(club := site.club)
        page, start = site.visitor("ann").open("/play"), club.mail("ann")[-1]
        club.app.mail_came.set = lambda: None  # so the worker never hears of them
        assert "waits its turn" in page.press("Cross").answer
        receive(club.app, Arrival(compose("ann", "move Spear to Oris", answering=start), None, ADDRESS, None, "smtp"))
        assert stories.where(club, "Spear") == "Karsk"
        del club.app.mail_came.set
    again = make_club()
    again.slug = "cross"
    handle_waiting(again.app)
    assert stories.battles(again) == [("Rust Host", "Pale Court")]


def test_c64_a_form_that_waits_behind_new_key_is_not_run(site, no_waiting):
    stories.begin(club := site.club)
    page = site.visitor("ann").open("/play")
    with site.worker_runs:
        page.press("Cross")
        club.app.mail_came.clear()
        with club.app.database.writing() as connection:
            people.revoke_keys(connection, "ann@players.example")
        handle_waiting(club.app)
    assert stories.where(club, "Spear") == "Karsk"


def test_forms_and_uploads_have_limits(tmp_path):
    with running_site(tmp_path, "[limits]\nforms_per_person_per_hour = 2\nmail_bytes = 5000") as site:
        stories.muster(site.club)
        page = site.visitor("ann").open("/play").follow("Raise a force")
        assert page.press("Raise a force", name="Big", files=[("list.txt", b"x" * 6000)]).status == 413
        assert [page.press("Raise a force", name=name).status for name in "ABC"] == [200, 200, 429]
        outsider = site.visitor("zed").open("/play/cross")
        assert outsider.press("Join", army="x" * 5000).status == 413


def test_a_form_that_we_did_not_write_is_not_stored(site):
    site.club.create("cross")
    page = site.visitor("ann").open("/play/cross")
    data = {field["name"]: field["value"] for field in page.soup.select("form.order input[type=hidden]")}
    for fields in {"order": "{"}, {"seen": "-1"}, {"seen": "9" * 30}, {"hold": "x"}, {"once": ""}:
        assert page.visitor.client.post("/orders/cross", data=data | fields).status_code == 400


def test_a_form_that_meets_a_fault_is_kept_and_its_page_says_so(site, monkeypatch):
    stories.begin(site.club)
    monkeypatch.setattr(reader, "respond", lambda _: 1 / 0)
    assert "Your order is kept" in site.visitor("ann").open("/play").press("Cross").answer
    assert "ZeroDivisionError" in site.club.mail("ref")[-1]
