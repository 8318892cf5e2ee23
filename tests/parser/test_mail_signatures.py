"""Signatures that nothing marks."""

import pytest

from parser.orders.script import script_of_mail
from tests.support.raw_mail import read_html, read_text, texts

MOVE = "move Spear to Karsk"


@pytest.mark.parametrize(
    "signature",
    [
        "<p><a href='https://ann.example/cv'>Resume</a></p>",
        "<table><tr><td><a href='http://shop.example'><b>Map</b></a> »</td></tr></table>",
        "<p>Ann Reed</p><p>Join <a href='https://chat.example'>our chat as a guest</a></p>",
        "<p>Viele Grüße<br>A. Reed<br>Resume</p>",
    ],
)
def test_no_link_or_title_in_a_signature_runs(signature):
    assert script_of_mail(read_html(f"<p>{MOVE}</p>{signature}")).orders == [MOVE]


@pytest.mark.parametrize("closing", ["Kind regards,\nA. Reed", "Cheers, Ann", "-Ann", "Cordialement\n\nMme Reed"])
@pytest.mark.parametrize("detail", ["Resume", "Follow us", "Campaign Manager", "Follow our shop at www.shop.example"])
def test_the_closing_stays_typed_and_the_details_under_it_do_not(closing, detail):
    mail = read_text(f"{MOVE}\n\n{closing}\n{detail}")
    assert (texts(mail), texts(mail, "signature")) == ([MOVE, *filter(None, closing.split("\n"))], [detail])


@pytest.mark.parametrize("gap", [" ", "\n"])
def test_a_text_parts_link_is_no_order(gap):
    assert script_of_mail(read_text(f"Approve\nResume{gap}<https://ann.example/cv>")).orders == ["Approve"]


@pytest.mark.parametrize(
    "text",
    [
        "Thanks Dave\nApprove",
        "Hi,\nThanks\nApprove",
        "status\nCheers\nAnn\n\nMove Spear to Karsk\napprove\nI won\nLosses 200\nP.S. Approve",
        "say to Rust Host\nYield.\nRegards,\nAnn\nWarlord Of Rust\nEnd",
        "approve\nPhotos are at https://photos.example\nhttps://photos.example/2",
        "approve\n<https://photos.example>",
    ],
)
def test_a_postscript_an_opening_and_a_letter_in_a_block_stay_typed(text):
    assert texts(read_text(text)) == [line for line in text.split("\n") if line]


def test_an_address_that_was_typed_stays_typed():
    assert texts(read_html("story<br><a href='https://a.example'>a.example</a>")) == ["story", "a.example"]
