import json
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from gateway.cli import cli
from parser.mail.reader import read_mail
from parser.orders.posts import script_of_post
from parser.orders.script import script_of_mail, script_of_text
from parser.posts.model import Quotation
from parser.posts.reader import LONGEST_POST, fingerprints_of_post, read_post

MOVE = "move First Spear to Ashwood"
ROSTERS = sorted((Path(__file__).parent / "rosters").glob("*.txt"))


def script(source, markup="bbcode", **options):
    return script_of_post(read_post(source, markup), **options)


def actions(found):
    return [statement.action for statement in found.statements]


TAGGED_QUOTES = [
    "[quote]\nresign\n[/quote]\n{}",
    "[quote]resign[/quote]{}",
    "{}\n[quote author=Ann link=msg=9 date=1798187243]\nresign",
    "[QUOTE=Ann post_id=1]\n[Quote]a[/quote]\nresign\n[/QUOTE]\n{}",
    '[quote="[TAG] Ann]" post_id=1]\nresign\n[/quote]\n{}',
    "[quote author=[TAG] Ann link=msg=9]\nresign\n[/quote]\n{}",
    "[b][quote]\nresign\n[/quote][/b]\n{}",
    "Look at this [quote]\nresign\n[/quote]\n{}",
    "[quote=Ann]hello[/quote]\nresign\n[/quote]\n{}",
    "[quote=Ann\nresign\n[/quote]\n{}",
]
BBCODE = [
    "[quote][code][/quote][/code]\nresign\n[/quote]\n{}",
    "[quote][nobbc][/quote][/nobbc]\nresign\n[/quote]\n{}",
    "[quote][s]resign[/quote]\n{}",
    "resign\n[/quote]\n{}",
    "[code]\n[quote]\nresign\n[/quote]\n[/code]\n{}",
    "[nobbc][quote][/nobbc] is how to quote\n{}",
    "[s]resign\napprove[/s]\n{}",
    "{}\n[S]\nresign",
    "r̶e̶s̶i̶g̶n̶\n{}",
    "move First Spear to [s]Karrow[/s] Ashwood",
    "{}\n-- \nresign",
    "{}\n[sig]resign[/sig]",
    "> resign\n{}",
    "&gt; resign<br>{}",
    "{}\nQuote from: Ann on Dec 25, 2026, 08:27 AM\nresign",
    "{}\nAnn wrote: ↑Fri Dec 25, 2026 8:27 am\nresign",
    "Ann said:\n[quote]resign[/quote]\n{}",
    "[size=14pt][color=#ff0000][b]move[/b] [i]First Spear[/i][/color] to [glow=red,2]Ashwood[/glow][/size]",
    "[list type=decimal][li]{}[/li][/list]",
    "[list=1]\n[*]{}\n[/list]",
    "[center]Orders[/center][spoiler=Mine]{}[/spoiler]",
    "[code]{}[/code]",
    "move [nobbc]First Spear[/nobbc] to [url=https://club.example/?a=1]Ashwood[/url]",
    "move&nbsp;First&#32;Spear to Ashwood",
    ">:D {} 8) :lol: ::)",
    "[member=2]Fieldpost[/member] {}",
    "Hi @fieldpost, {}",
    "Fieldpost: {}",
    "{} @Fieldpost",
    "@Bob resign\n{}",
    "{} [attach id=4]resign[/attach][img]https://club.example/a.png[/img]\n[attachment=0]map[/attachment]",
    "Ford, week 3\n{}",
]
MARKDOWN = [
    '[quote="ann, post:3, topic:7"]\nresign\n[/quote]\n\n{}',
    '[quote="ann"]\n~~ and ```\n[/quote]\n~~a\nresign\nb~~\n{}',
    "> resign\n> [/quote]\n> resign\n{}",
    "> ~~\n> ```\n> [quote]\n\n{}",
    "- > resign\n\n{}",
    "{}\n>>> hello\nresign\n\napprove",
    "<blockquote>\nresign\n</blockquote>\n{}",
    "~~resign\n\napprove~~\n{}",
    "<del>\nresign\n</del>\n<!--\nresign\n-->\n{}",
    "move First Spear to ~~Karrow~~ Ashwood",
    "**move** _First Spear_ to ***Ashwood***",
    "**Orders\n{}**",
    "||{}||",
    "-# {}",
    "## {}",
    "1. {}\\\n---",
    "* `{}`",
    "```{}```",
    "```{}\n```",
    "```text\n{}```",
    '[details="Mine"]\n{}\n[/details]',
    "move First Spear to [Ashwood](https://club.example/a_(b)) ![map|600x400](upload://a.png)",
    "<@123456> {} <:waaagh:98765> :crossed_swords:",
]


@pytest.mark.parametrize(
    ("markup", "source"),
    [("bbcode", one) for one in TAGGED_QUOTES + BBCODE] + [("markdown", one) for one in TAGGED_QUOTES + MARKDOWN],
)
def test_only_what_the_author_typed_is_run_whatever_is_around_it(markup, source):
    assert actions(script(source.format(MOVE), markup)) == actions(script_of_text(MOVE))


@pytest.mark.parametrize("source", TAGGED_QUOTES)
def test_a_tagged_quote_is_not_run_from_a_mail_or_the_console(source):
    text = source.format(MOVE)
    mail = read_mail(f"From: ann@club.example\nSubject: Orders\n\n{text}\n".encode())
    assert script_of_mail(mail).orders == script_of_text(text).orders == [MOVE]


@pytest.mark.parametrize("name", ["[quote]", "[quote=Ann]Host[/quote]", "Host[/quote]"])
def test_a_name_in_a_mail_may_still_hold_a_quote_tag(name):
    assert script_of_text(f"join as {name}\n{MOVE}").orders == [f"join as {name}", MOVE]


def test_on_discourse_a_quote_runs_on_to_a_blank_line_and_no_further():
    assert script(f">>> hello\nresign\n\n{MOVE}", "discourse").orders == [MOVE]


def test_an_order_that_may_not_be_a_quote_is_reported():
    assert script("resign[/quote]").skipped == script("Quote\nresign").skipped == ["resign"]


def test_a_doubtful_smiley_holds_an_order_back():
    assert script("resign :thinking:").orders == []


@pytest.mark.parametrize(
    ("attributes", "said"),
    [
        (" author=Old Ann link=msg=9 date=1798187243", {"post_id": "9"}),
        (" author=Old Ann link=topic=4.msg9#msg9 date=1", {"post_id": "9", "topic_id": "4"}),
        ('="Old Ann" post_id=9 time=1798187344 user_id=59', {"post_id": "9", "member_id": "59"}),
        ("='Old Ann' pid='9' dateline='1'", {"post_id": "9"}),
        ('="Old Ann, post: 9, member: 59"', {"post_id": "9", "member_id": "59"}),
        ('="Old Ann, post:3, topic:4, full:true"', {"post_number": "3", "topic_id": "4"}),
        ("=Old Ann", {}),
    ],
)
def test_a_quotation_says_whose_words_it_has(attributes, said):
    post = read_post(f"[quote{attributes}][quote=Bob]older[/quote]\n[b]Battle 2[/b] is on[/quote]yes", "bbcode")
    assert post.quotations == [Quotation("Battle 2 is on", "Old Ann", **said)]


def test_a_markdown_quote_gives_its_words():
    assert read_post("> **Battle 2**\\: A & B\n> is on\nyes", "markdown").quotations == [
        Quotation("Battle 2: A & B\nis on")
    ]


def test_we_are_named_only_in_typed_words():
    sources = ["what now, herald?", "[quote=Herald]Herald[/quote]", "see https://herald.example", "heralds"]
    assert [read_post(source, "bbcode", ["Herald"]).names_us for source in sources] == [True, False, False, False]


def test_a_mention_stands_for_its_member():
    post = read_post("challenge @Old Bob\nally with [member=4]Cy[/member]", "bbcode", others={"old bob": "Rust Host"})
    assert [line.text for line in post.lines] == ["challenge Rust Host", "ally with Cy"]


@pytest.mark.parametrize("file", ROSTERS, ids=lambda file: file.stem)
@pytest.mark.parametrize(
    ("markup", "frame"),
    [
        ("bbcode", "{}"),
        ("bbcode", "[spoiler][code]{}[/code][/spoiler]"),
        ("markdown", "{}"),
        ("markdown", "```\n{}\n```"),
    ],
)
def test_an_army_list_reads_as_it_does_in_a_mail(file, markup, frame):
    text = file.read_text()
    expected = actions(script_of_text(f"create force First Spear\n{text}\nend"))
    assert expected[0].units
    assert actions(script(f"create force First Spear\n{frame.format(text)}\nend", markup)) == expected


def test_words_of_ours_are_known_by_their_fingerprints():
    ours = f"[b]Rust Host[/b] has been busy again this week, as follows.\n[list][li]{MOVE}[/li][/list]\nThat is all."
    pasted = f"Rust Host has been busy again this week, as follows.\n{MOVE}\nThat is all.\n\napprove"
    assert script(pasted).orders == [MOVE, "approve"]
    assert script(pasted, sent=lambda: [fingerprints_of_post(ours, "bbcode")]).orders == ["approve"]


def test_a_post_that_is_too_long_is_read_up_to_a_whole_line():
    found = script("approve\n" + " " * (LONGEST_POST - 14) + "resign First Spear")
    assert (found.orders, found.is_cut_short) == (["approve"], True)


PIECES = [
    *("[b]", "[/b]", "[s]", "[/s]", "[list]", "[*]", "[img]", "[/img]", "[sig]", "[/sig]", "[", "]", "&#10;", "&#0;"),
    *("~~", "**", "||", "> ", "\\", "<br>", "\n", "\n", "\nresign\n", "\u2028", "[quote]a[/quote]", "[/quote]"),
]


@settings(derandomize=True, deadline=None, database=None, max_examples=80)
@given(st.lists(st.sampled_from(PIECES), max_size=12), st.sampled_from(["bbcode", "markdown", "discourse"]))
def test_nothing_that_is_quoted_can_break_out_of_its_quote(pieces, markup):
    words = "".join(pieces)
    assert script(f"[quote=Bob]\n{words}\n[/quote]", markup).orders == []
    if markup != "bbcode":
        assert script("\n".join(f"> {line}" for line in words.split("\n")), markup).orders == []


def test_read_shows_how_a_post_would_be_read(tmp_path):
    (tmp_path / "post.txt").write_text(f"[quote=Ann]resign[/quote]\n[b]{MOVE}[/b]", encoding="utf-16")
    result = CliRunner().invoke(cli, ["read", "--markup", "bbcode", "--json", str(tmp_path / "post.txt")])
    shown = json.loads(result.output)
    assert shown["orders"] == [MOVE]
    assert shown["lines"] == [{"text": "resign", "role": "quoted"}, {"text": MOVE, "role": "typed"}]


@pytest.mark.parametrize("name", ["Acme Inc.", "S.P.Q.R.", "And Then...", "Corsairs 🏴\u200d☠️", "👩🏽\u200d🚀 Corps"])
def test_a_name_keeps_its_own_full_stop_and_its_joined_emoji(name):
    for found in (script(f"join as {name}"), script_of_text(f"join as {name}")):
        assert actions(found)[0].army == name


def test_a_full_stop_or_a_joiner_that_is_no_part_of_a_name_is_dropped():
    assert actions(script("jo\u200din as Rust\u200d Host."))[0].army == "Rust Host"
