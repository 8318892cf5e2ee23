"""C19, dry runs, and rollbacks."""

import hashlib
import hmac
import json
import subprocess
import sys

import msgspec
import pytest

from engine.core.dice import dice_from
from gateway.storage import campaigns
from gateway.storage.records import PublicRecord, public_record
from tests.support.stories import (
    battle_status,
    battles,
    begin,
    career,
    clash,
    deadline,
    figures,
    finish,
    last_mail,
    muster,
    told,
    where,
)


def published(club):
    with club.app.database.reading() as connection:
        return json.loads(public_record(connection, campaigns.named(connection, club.slug)))


def facts_of(record, kind):
    return [event["facts"] for entry in record["entries"] for event in entry["events"] if event["kind"] == kind]


@pytest.fixture
def record(club):
    """Of a campaign with real dice, in which one battle was rolled."""
    club.app.dice_from = dice_from
    begin(club)
    club.does("bo", "move Veil to Cross")
    club.does("ann", "move Spear to Cross\nrandom")
    club.does("bo", "random")
    assert published(club)["secret"] is None
    finish(club)
    return published(club)


def test_c19_anyone_can_work_out_every_roll_from_the_secret_published_at_the_end(club, record):
    secret = record["secret"].encode()
    assert hashlib.sha256(secret).hexdigest() in last_mail(club, "ann", "has begun")
    assert {"first_node", "mission", "result"} <= {roll["purpose"] for roll in facts_of(record, "roll")}
    for entry in record["entries"]:
        for roll in facts_of({"entries": [entry]}, "roll"):
            digest = hmac.new(secret, f"{entry['number']}:{roll['index']}".encode(), "sha256").hexdigest()
            assert roll["value"] == int(digest, 16) % roll["sides"] + 1


def test_c19_verify_needs_only_the_record_and_refuses_one_that_was_tampered_with(record, tmp_path):
    def verify():
        (tmp_path / "record.json").write_text(json.dumps(record))
        command = [sys.executable, "-c", "from gateway.cli import main; main()", "verify", "record.json"]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert f"All {len(facts_of(record, 'roll'))} rolls" in verify().stdout
    roll = facts_of(record, "roll")[0]
    roll["value"] = roll["value"] % roll["sides"] + 1
    refused = verify()
    assert refused.returncode == 1
    assert "draw 0 shows" in refused.stderr


def test_c19_another_secret_a_loaded_die_or_a_false_result_is_found(record):
    def faults(kind=None, **change):
        copy = json.loads(json.dumps(record))
        facts_of(copy, kind or "roll")[0].update(change)
        return " ".join(msgspec.convert(copy, PublicRecord).faults(record["secret"]))

    (settled,) = facts_of(record, "battle_settled")
    assert faults() == ""
    assert "SHA-256" in faults("started", secret_hash="0" * 64)
    assert "damaged" in faults(sides=1, value=1)
    assert "not what was rolled" in faults("battle_settled", winner=None if settled["winner"] else "Rust Host")


def test_c19_a_damaged_or_unknown_event_is_a_fault_or_is_passed_over_and_never_a_crash(record):
    def faults(kind, change):
        copy = json.loads(json.dumps(record))
        change(facts_of(copy, kind)[0])
        copy["entries"][0]["events"].append({"kind": "ambushed", "facts": {"purpose": ["result"]}})
        return " ".join(msgspec.convert(copy, PublicRecord).faults(record["secret"]))

    assert faults("joined", dict.clear) == ""
    assert "SHA-256" in faults("started", dict.clear)
    assert "result of a battle is damaged" in faults("battle_settled", dict.clear)
    for damage in ({"value": "six"}, {"of": 3}, {"of": [], "sides": 0}, {"index": None}):
        assert "draw 0 is missing or damaged" in faults("roll", lambda facts, damage=damage: facts.update(damage))


def test_c19_a_dry_run_changes_nothing_tells_no_one_and_never_uses_the_real_dice(club):
    begin(club)
    club.does("bo", "move Veil to Cross")
    before, mails = club.campaign, len(club.mail())
    club.dice.extend([2, 2])
    answer = club.does("ann", "check\nmove Spear to Cross\nI lost\nsay to all\nHa!\nend\nresign")
    assert "Pale Court beat you" in answer
    assert (club.campaign, list(club.dice), career(club, "ann")) == (before, [2, 2], None)
    assert [mail.to for mail in club.mail()[mails:]] == ["ann@players.example"]


def test_c19_a_dry_run_refuses_what_the_real_order_would(club):
    begin(club)
    club.is_refused("ann", "check\nmove Spear to Gate", "N11")
    club.is_refused("ann", "check\nretire 1 from Spear", "N5")


def test_c19_a_roll_cannot_be_seen_and_then_undone_by_leaving_a_roster_illegal(club):
    clash(club)
    club.does("bo", "random")
    club.does("ann", "copy force Spear as Lance")
    club.dice.append(6)
    club.is_refused("ann", "retire 1 from Lance\nrandom\nstatus", "N5")
    assert (battle_status(club), list(club.dice)) == ("open", [6])


def test_c19_rollback_shows_what_it_would_void_and_waits_for_confirm(club):
    begin(club)
    entry = club.campaign.last_entry
    club.does("ann", "move Spear to Mill")
    club.wait(days=1)
    preview = club.reply("ref", f"rollback to {entry}")
    assert "marched from Karsk to Mill" in preview and "gained 1 AP" not in preview
    assert where(club, "Spear") == "Mill"
    club.reply("ref", "confirm")
    assert (where(club, "Spear"), figures(club, "ap"), club.state["status"]) == ("Karsk", [80, 80], "paused")
    assert told(club, "has been rolled back") == ["ann", "bo"] and "rolled the campaign back" in club.mail("ref")[-1]
    assert "marched from Karsk to Mill" in last_mail(club, "bo", "rolled back")


def test_c19_a_rollback_that_would_void_more_than_it_showed_asks_again(club):
    begin(club)
    entry = club.campaign.last_entry
    club.does("ann", "move Spear to Mill")
    club.reply("ref", f"rollback to {entry}")
    club.does("bo", "move Veil to Cross")
    assert "marched from Oris to Cross" in club.reply("ref", "confirm")
    assert club.state["status"] == "running"


def test_c19_numbers_are_never_reused_and_a_reply_about_a_voided_battle_is_refused(club):
    clash(club)
    entry, voided_pairing = club.campaign.last_entry, last_mail(club, "ann", "Battle 1")
    club.does("ref", f"rollback to {entry - 1}\nresume")
    club.does("ann", "move Spear to Cross")
    assert (club.campaign.last_entry, club.state["battles"][0]["id"]) == (entry + 3, 2)
    assert "was voided" in club.write("ann", "I lost", answering=voided_pairing)
    assert battle_status(club) == "open"


def test_c7_a_rollback_pauses_the_campaign_as_from_the_restored_moment(club):
    clash(club)
    entry = club.campaign.last_entry
    club.wait(days=15)
    club.does("ref", f"rollback to {entry}\nresume")
    assert (deadline(club), figures(club, "vp")) == ("02 Feb 09:00", [0, 0])


def test_c14_an_approval_of_a_voided_report_does_not_pass_to_the_restored_one(club):
    clash(club)
    club.does("ann", "I won")
    entry = club.campaign.last_entry
    club.does("ann", "we drew")
    draw = last_mail(club, "bo", "please answer")
    club.does("ref", f"rollback to {entry}")
    assert "(rule C14)" in club.write("bo", "approve", answering=draw)


def test_c17_a_rollback_does_not_give_an_army_back_to_a_replaced_player(club):
    begin(club)
    entry = club.campaign.last_entry
    club.does("ref", f"replace Rust Host with cy@players.example\nrollback to {entry}\nresume")
    club.is_refused("ann", "move Spear to Mill", "C2")
    club.does("cy", "move Spear to Mill")


def test_c6_a_start_can_be_rolled_back_but_a_void_entry_or_an_ended_campaign_cannot(club):
    muster(club, top="starts = 2027-01-05")
    entry = club.campaign.last_entry
    club.wait(days=2)
    club.does("ref", f"rollback to {entry}")
    club.wait(days=1)
    assert (club.state["status"], where(club, "Spear"), battles(club)) == ("muster", None, [])
    for impossible in (0, entry + 1, 999):
        assert "cannot be restored" in club.is_refused("ref", f"rollback to {impossible}")
    club.does("ref", "start")
    finish(club)
    club.is_refused("ref", f"rollback to {entry}", "C6")
