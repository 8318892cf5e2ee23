"""Telling typed lines from quoted ones in plain text."""

import textwrap

import pytest

from parser.mail.model import SENTINEL
from tests.support.raw_mail import read_text, texts

US = "Fieldpost <orders@club.example>"
SENTENCES = [
    f"On Mon, 4 Jan 2027 at 09:15, {US} wrote:",
    "On Mon, Jan 4, 2027 at 9:15 AM Ford: The Long Retreat <orders@club.example> wrote:",
    f"On 4 Jan 2027 at 09:15 +0100, {US}, wrote:",
    "On 4 January 2027 at 09:15:00, Fieldpost (orders@club.example) wrote:",
    "On January 4, 2027, Fieldpost wrote:",
    "Le 04/01/2027 09:15, « Fieldpost » <orders@club.example> a écrit\xa0:",
    f"Am Mo., 4. Jan. 2027 um 09:15 Uhr schrieb {US}:",
    f"{US} schrieb am Mo., 4. Jan. 2027, 09:15:",
    f"{US} kirjoitti 4.1.2027 kello 9.15:",
    f"Op 4-jan.-27, om 09:15 heeft {US} het volgende geschreven:",
    f"пн, 4 янв. 2027 г. в 09:15, {US}:",
    f"2027年1月4日(月) 9:15 {US}:",
    f"在 2027年1月4日，09:15，{US} 写道：",
    f"2027년 1월 4일 (월) 오전 9:15, {US}님이 작성:",
    f"\u202bفي الاثنين، ٤ يناير ٢٠٢٧ في ٩:١٥ ص، كتب {US}:\u202c",
    "2027-01-04 09:15, Fieldpost rašė:",
    "Jan 4, 2027, 09:15 by orders@club.example:",
    f"2027/1/4 {US}",
    f"Quoting {US}:",
    "Fieldpost wrote:",
    f"---- On Mon, 04 Jan 2027 09:15:00 +0000 {US} wrote ----",
    f"--- On Mon, 1/4/27, {US} wrote:",
    f"‐‐‐‐‐‐‐ Original Message ‐‐‐‐‐‐‐\nOn Monday, January 4th, 2027 at 09:15, {US} wrote:",
    "-----Original Message-----",
    "*----- Original Message -----*",
    "**-----Ursprüngliche Nachricht-----**",
    "***** Message d'origine *****",
    "[Original Message]",
    "Mensaje original",
    "~~~ Forwarded message ~~~",
    f"*On Mon, 4 Jan 2027 at 09:15, {US} wrote:*",
    "_On 4 Jan 2027 at 09:15, Bob wrote:_",
    "2027-01-04 9:15 GMT+00:00 Bob Example",
    "2027-01-04 9:15 GMT-05:00 The Battle for the Ford",
    "2027/1/4 Bob Example",
    "2027年1月4日(月) 9:15 山田太郎",
    '04.01.2027, 09:15, "Борис Иванов"',
    "Mon, 4 Jan 2027 09:15:00 +0100 Bob van Dam",
    "Monday, 4 January 2027, 09:15AM +00:00 from Bob Example",
    "On Mon, Jan 4, 2027 at 9:15 AM Bob Example",
    "On 4 Jan 2027, Bob Example wrote",
    "Am 04.01.2027 um 09:15 schrieb Bob Beispiel",
    "On Mon, 4 Jan 2027 at 09:15 Bob\n\n<\nmailto:Bob <bob@x.example>\n> wrote:",
    "On Mon, 4 Jan 2027 at 09:15, Bob <bob@x.example\n> wrote:",
    "On Mon, 4 Jan 2027 at 09:15, Bob <bob@x.example\n<mailto:bob@x.example>\n> wrote:",
    "Le lun. 4 janv. 2027 à 09:15, Bob <\n\nbob@x.example\n\n> a écrit :",
    "Am Mo., 4. Jan. 2027 um 09:15 Uhr schrieb Bob <\nbob@x.example\n>:",
    "Bob <\nbob@x.example\n> schrieb am Mo., 4. Jan. 2027, 09:15:",
]
HEADER_BLOCKS = [
    "From: Fieldpost\nSent: Monday\nTo: Ann\nSubject: Battle 3",
    f"*From:* {US}\n*Sent:* Monday, January 4, 2027 9:15 AM\n*To:* Ann\n*Subject:* Battle 3",
    f"De\xa0: {US}\nEnvoyé\xa0: lundi 4 janvier 2027 09:15\nÀ\xa0: Ann\nObjet\xa0: Battle 3",
    f"发件人：{US}\n发送时间：2027年1月4日 9:15\n收件人：Ann\n主题：Battle 3",
    "Sūtītājs: Fieldpost\nNosūtīts: pirmdiena, 2027. gada 4. janvāris 09:15\nKam: Ann\nTēma: Battle 3",
    f"Saatja: {US}\n\nKuupäev: 4. jaanuar 2027 09:15\n\nAdressaat: Ann\n\nTeema: Battle 3",
    f"-------- Iletilen --------\nKonu: \tBattle 3\nTarih: \tMon, 4 Jan 2027 09:15:00 +0100\nKimden: \t{US}",
    f"Anfang der weitergeleiteten Nachricht:\n\nVon: {US}\nBetreff: Battle 3",
    "From: Fieldpost\n[mailto:orders@club.example]\nSent: 04 January 2027 09:15\nSubject: Battle 3",
    f"   ----- Mesaj redirecționat ----- De la: {US}Către: Ann Trimis: luni, 4 ianuarie 2027, 09:15Subiect: Battle 3",
    "  On Monday, January 4, 2027, 9:15 AM, Fieldpost wrote:   Battle 3 awaits your answer.",
]
TYPED_LOOKALIKES = [
    "HQ: Gear Baron, hammer, 90\nTroops: Scrap Mob, 10 strong, 60\nElites: Rivet Guard - 2000 pts\nFast: Cart, 5",
    "+++++++++++\n+ FACTION KEYWORD: Rustkin\n+ TOTAL ARMY POINTS: 2000pts\n+++++++++++",
    "===\nRust Host [2000 pts]\n===\n## Character\nScrap Mob [60 pts]:\n---\n-- Core --\n------ Rare Units ------",
    "________________________________",
    "| Gear Baron | 90 |",
    "My advice to you:",
    "Orders for 4 Jan 2027:",
    "Orders for Monday 4 January 2027, 18:00:",
    "Monday 4 January 2027, 6:30 pm:",
    "Turn 3, 04/01/2027 18:00:",
    "Here is what we agreed on 4 Jan 2027 at 18:00:",
    "4 Jan 2027 18:00 game against Bob:",
    "Befehle für Montag, 4. Januar 2027, 18:00:",
    "2027-01-04 18:00 Orders",
    "4 Jan 2027 19:00 works for me",
    "On 4 Jan 2027 Bob wrote that he lost",
    "Deadline 4 Jan 2027 18:00 GMT",
    "*** Message for Bob ***\nI lost < 200 points",
    "Here is the list that I wrote:",
    "on Friday: move Spear to Ford\non 4 Jan 2027: move Spear to Oris\nas Rust Host: move Spear to Karsk",
    "On Friday: deadline 4 Jan 2027 18:00\nAs Rust Host: invite Bo <bo@x.example>\nAs Iron Pact: resign",
    "on 4 Jan 2027 18:00: invite Bo <bo@x.example>\nMy list:",
    "on 2027-01-04 18:00:",
    "invite ann@x.example\nreplace Rust Host with bo@x.example\nMy list:",
    "invite Bo <bo@x.example>",
    "deadline 2027-01-04 18:00",
    "Name: Ann\nEmail: ann@x.example\nArmy: Rust Host",
    "From: Ford\nTo: Karsk",
    "Thanks",
]


@pytest.mark.parametrize("gap", ["\n", "\n\n"])
@pytest.mark.parametrize("attribution", SENTENCES + HEADER_BLOCKS)
def test_nothing_under_an_attribution_is_typed_unless_the_quote_is_prefixed(attribution, gap):
    mail = read_text(f"approve{gap}{attribution}\n\nYou can reply:\nresign\n")
    assert texts(mail) == ["approve"]
    assert texts(mail, "below")[-1] == "resign"


@pytest.mark.parametrize("attribution", SENTENCES + HEADER_BLOCKS[:8])
def test_an_answer_under_a_prefixed_quote_is_typed(attribution):
    assert texts(read_text(f"{attribution}\n\n> resign\n\napprove\n| resign\nstatus")) == ["approve", "status"]


@pytest.mark.parametrize("width", range(60, 80, 3))
@pytest.mark.parametrize("sentence", [sentence for sentence in SENTENCES if "@" in sentence and "\n" not in sentence])
def test_an_attribution_is_known_wherever_it_wraps(sentence, width):
    long_sentence = sentence.replace("Fieldpost", "The Battle for the Ford and the Long Retreat")
    wrapped = textwrap.fill(long_sentence, width, break_on_hyphens=False)
    typed = texts(read_text(f"approve\n\n{wrapped}\n\nresign"))
    assert "approve" in typed
    assert "resign" not in typed


@pytest.mark.parametrize("below", ["", f"\n{SENTENCES[0]}\n> resign", f"\n{HEADER_BLOCKS[1]}\n\nresign"])
@pytest.mark.parametrize("typed", TYPED_LOOKALIKES)
def test_typed_text_that_looks_like_a_clients_stays_typed(typed, below):
    assert texts(read_text(f"{typed}\napprove{below}")) == [*typed.split("\n"), "approve"]


@pytest.mark.parametrize("last", ["Troops: Scrap Mob, 60", "deadline 4 Jan 2027 18:00", "invite Bo <bo@x.example>"])
@pytest.mark.parametrize("attribution", [SENTENCES[0], SENTENCES[7], HEADER_BLOCKS[1]])
def test_a_typed_line_that_touches_an_attribution_is_not_part_of_it(last, attribution):
    assert texts(read_text(f"{last}\n{attribution}\n\nresign")) == [last]


def test_an_order_that_introduces_a_quote_is_typed():
    assert texts(read_text("Dispute because Bo wrote:\n> I lost")) == ["Dispute because Bo wrote:"]


@pytest.mark.parametrize("intro", ["Begin forwarded message:", "Début du message réexpédié :", "> Forwarded message:"])
def test_a_forward_that_quotes_everything_holds_no_typed_line(intro):
    assert texts(read_text(f"\n{intro}\n\n> From: {US}\n> Subject: Battle 3\n>\n> resign\n", subject="Fwd: x")) == []


def test_the_answer_in_a_forwarded_reply_is_not_the_forwarders():
    assert texts(read_text(f"{HEADER_BLOCKS[1]}\n\n> Well?\n\nresign", subject="Fwd: Battle 3")) == []


def test_text_that_lost_its_line_breaks_is_reported_and_not_run():
    mail = read_text(f"approve-------- Original message --------From: {US} Date: today\nresign")
    assert [line.role for line in mail.lines] == ["below", "below"]


@pytest.mark.parametrize("content_type", ["text/plain", "text/plain; format=flowed"])
@pytest.mark.parametrize("odd_break", ["\u2028", "\x85", "\f", "\v", "\r"])
def test_an_odd_line_break_splits_typed_text_but_does_not_end_a_quote(odd_break, content_type):
    mail = read_text(f"approve{odd_break}status\n> Reply{odd_break}resign\n", content_type=content_type)
    assert texts(mail) == ["approve", "status"]


def test_the_sentinel_alone_ends_what_is_typed():
    mail = read_text(f"approve\nstatus {SENTINEL[:4]}\u200b{SENTINEL[4:]} Battle 3\nresign\n> x\nresign")
    assert (texts(mail), texts(mail, "below")) == (["approve"], ["status"])
    assert texts(mail, "quoted") == [f"{SENTINEL} Battle 3", "resign", "> x", "resign"]


def test_reading_goes_on_after_a_prefixed_sentinel():
    assert texts(read_text(f"> {SENTINEL}\n> resign\n\napprove")) == ["approve"]


def test_a_signature_mark_holds_below_a_quote_but_a_phones_line_ends_nothing():
    assert texts(read_text("-- \nAnn\n> x\napprove"), "signature") == ["--", "Ann", "approve"]
    assert texts(read_text("Sent from my iPhone\napprove")) == ["approve"]


@pytest.mark.parametrize(
    ("before", "is_wrapped"),
    [
        ("I want to look at the photos of the last turn again before I decide to", True),
        ("> Tell us within three days whether that is right, and if it is, then say", True),
        ("I have looked at the photos of the last turn again, and they are good.", False),
        ("move First Spear to Karsk", False),
        ("This client leaves long lines alone, so the break after this one was typed by a person", False),
    ],
)
def test_a_line_is_marked_when_a_hard_wrap_may_have_made_it(before, is_wrapped):
    assert read_text(f"{before}\napprove").lines[1].wrapped is is_wrapped


def test_flowed_text_is_joined_within_one_quote_depth_only():
    body = "> resign \napprove\nmove Spe \nar to  \nKarsk\n-- \nAnn"
    mail = read_text(body, content_type="text/plain; format=Flowed; DelSp=yes")
    assert texts(mail) == ["approve", "move Spear to Karsk"]


def test_nothing_is_typed_under_an_attribution_between_arrows():
    mail = read_text(f"status\n\n>>> {US} 1/4/2027 9:15 AM >>>\napprove")
    assert (texts(mail, "typed"), texts(mail, "below")) == (["status"], ["approve"])
