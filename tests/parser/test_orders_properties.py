"""Mangled and outsized order text."""

import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.rulesets import every_order
from parser.mail.fingerprints import fingerprints_of, packed
from parser.mail.reader import read_mail
from parser.orders.disarming import disarm
from parser.orders.echoes import find_echo
from parser.orders.script import script_of_mail, script_of_text

EXAMPLES = [order.example for order in every_order()]
ODD = [*'?!.,:;«»"“”’#-*()\n\t\u034f\u0301\0ſİıK²٣１👍', "please", "if", "not", "end", "9" * 30, "3/4", "I", "won"]
WORDS = sorted({word for example in EXAMPLES for word in example.split()})
PIECES = st.sampled_from(EXAMPLES) | st.sampled_from(WORDS) | st.sampled_from(ODD) | st.text(max_size=4)
TEXTS = st.lists(st.tuples(PIECES, st.sampled_from(["", " ", " ", "\n"])).map("".join), max_size=14).map("".join)
FOOT = "This is the foot of every mail that we send to you."
HEAD = b"From: ann@players.example\nSubject: Re: it\n\n"


def orders_of(text, sent=""):
    """`sent` is a text of ours that its sender has had."""
    mail = read_mail(HEAD + text.encode())
    echo = find_echo(mail, script_of_mail(mail), lambda: [packed(fingerprints_of(sent))])
    return script_of_mail(echo.mail if echo else mail).orders


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(TEXTS)
def test_mangled_text_raises_nothing_and_no_line_with_a_word_is_dropped_in_silence(text):
    script = script_of_text(text)
    accounted = "".join(
        [*(s.text + "".join(s.block) for s in script.statements), *(a.text for a in script.ignored_lines)]
    )
    assert all(statement.action or statement.mistake for statement in script.statements)
    assert all(word in accounted for word in ("Spear", "approve", "Karsk") if word in text)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(TEXTS, st.integers(40, 80))
def test_any_text_holds_no_order_once_disarmed_however_it_is_wrapped(text, width):
    safe = disarm(" ".join(text.replace("\0", "").replace("\u034f", "").split()))
    sent = f"{safe}\n\n{FOOT}"
    assert orders_of(safe) == orders_of(textwrap.fill(sent, width, break_long_words=False), sent) == []


@pytest.mark.parametrize("tail", ["**approve**", "_I won_", "and 41 move Spear to Karsk", "Mäp", "ex-dispute it all"])
def test_an_order_in_odd_dress_is_disarmed_too(tail):
    for filler in range(30, 41):
        sent = disarm(f"{'so is it '.ljust(filler - 3, 'x')} as {tail}")
        assert orders_of(textwrap.fill(sent, 40), sent) == []


def test_an_order_that_two_paragraphs_would_make_together_is_disarmed():
    text = "Your forces are rested, and may now all move.\n\nReply to this mail."
    assert orders_of(textwrap.fill(text, 40)) and not orders_of(textwrap.fill(text, 40), text)


def test_disarming_leaves_harmless_words_exactly_as_they_are():
    text = "Field Marshal Ode takes a Land Raider and an Attack Bike.\n«We stopped on turn 4, as the report says.»"
    assert disarm(text) == text


@pytest.mark.parametrize("line", ["status", "story x."])
def test_a_mail_of_very_many_lines_is_read_only_so_far_and_says_so(line):
    script = script_of_mail(read_mail(HEAD + b"map\n" + (f"{line}\n".encode() + b"\n" * 15) * 26_000))
    assert (script.orders[0], script.is_cut_short) == ("map", True)


def test_one_endless_line_is_one_error():
    (statement,) = script_of_mail(read_mail(HEAD + b"move " * 400_000)).statements
    assert statement.mistake.reason == "line_too_long"
