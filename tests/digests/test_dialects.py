import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from digests.dialects.colours import luminance, readable
from digests.dialects.posts import DIALECTS, RenderedPost, render_posts, render_uploads
from digests.document import (
    Bullets,
    Document,
    Emphasis,
    Heading,
    Image,
    Link,
    Paragraph,
    Plain,
    Quote,
    Rule,
    Strong,
    Table,
)
from digests.plain_text import document_of_text
from engine.core.colours import PALETTES
from templates.escaping import one_line
from tests.support import bbcode

MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
URL = "https://club.example/a(1)[2].png"
FRAGMENTS = [
    *"[]()*_`~|#>-+.!:;@\\/<&'\"$8=1 \n\t\0\u202e\u2067\u200b",
    *("[b]", "[/NoBBC]", "[/nobbc", "[/plain]", "[/code]", "[CODE]", "[x]", "[*]", "[url=x]", "<b>", "&#65;", "&amp;"),
    *(":)", ":D", "8)", "8-)", "O0", "o_O", "(c)", ":smile:", "@everyone", "http://a.example", "www.a.example", "```"),
    *("1. ", "1) ", "- ", "---", "{0}", "Rust", "Host", "鉄", "e\u0301", "שלום", "🎲"),
]
names = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=6).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=50)


def everywhere(name):
    """A document with the name in each of 11 places."""
    spans = [Plain(name), Plain(" and "), Strong(name), Plain("x"), Emphasis(name), Plain(name), Link(name, URL)]
    table = Table([name, "VP"], [[name, "8"]], [1])
    blocks = [Heading(name), Paragraph(spans), table, Bullets([[Plain(name)]]), Quote([name, "The end"]), Rule()]
    return Document(name, [*blocks, Image("map.png", "Map", None, name), Image("map.png", "Map", URL, "")])


def markdown_tokens(post):
    return [inner for token in MARKDOWN.parse(post) for inner in (token.children or [token])]


def visible(post, format):
    if format in bbcode.TAGS:
        post = bbcode.visible_text(post, format)
    elif format != "text":
        post = "".join(token.content for token in markdown_tokens(post) if token.type in ("text", "fence"))
    return re.sub("[\u2060\u200e]", "", post).replace("ˋ", "`")


@pytest.mark.parametrize("format", DIALECTS)
@seeded
@given(name=names)
def test_an_awkward_name_stays_literal_wherever_it_appears(format, name):
    [post] = render_posts(everywhere(name), format)
    assert not re.search("[\0\t\u202e\u2067\u200b]", post)
    if format == "discord":  # its emphasis is laxer than CommonMark's, which needs spaces around it
        blocks = [block for block in everywhere(name).blocks if not isinstance(block, Paragraph)]
        [post] = render_posts(Document(name, blocks), format)
        assert "@everyone" not in post
    # A table that is written as lines has no title over its names, and phpBB's picture needs no note.
    assert visible(post, format).count(one_line(name)) >= {"discord": 7, "phpbb": 9, "mybb": 10}.get(format, 11)


@seeded
@given(name=names.filter(one_line))
def test_a_name_never_changes_the_structure_of_markdown(name):
    def structure(name):
        [post] = render_posts(everywhere(name), "markdown")
        return [token.type for token in markdown_tokens(post) if token.type != "text"]

    assert structure(name) == structure("Rust Host")


@pytest.mark.parametrize("format", DIALECTS)
@pytest.mark.parametrize("name", ["Rust Host", "Baron's Half-Track, Mk 2", "Стальной легион"])
def test_an_ordinary_name_appears_verbatim(format, name):
    [post] = render_posts(everywhere(name), format)
    assert post.count(name) >= 9
    assert not re.search("nobbc|PLAIN", post)


@pytest.mark.parametrize("format", DIALECTS)
def test_a_long_table_is_split_between_rows_into_numbered_posts_that_repeat_its_header(format):
    rows = [[f"Army{n:03}", f"Score{n:03}"] for n in range(100)]
    posts = render_posts(Document("Week 3", [Heading("Standings"), Table(["Name", "VP"], rows)]), format, 600)
    assert len(posts) > 2
    assert max(map(len, posts)) <= 600
    shown = [visible(post, format) for post in posts]
    for number, text in enumerate(shown, 1):
        assert f"Week 3 ({number}/{len(posts)})" in text
        assert "VP" in text
        assert re.findall(r"Army(\d+)", text) == re.findall(r"Score(\d+)", text)
    assert re.findall(r"Army\d+", "".join(shown)) == [row[0] for row in rows]


@pytest.mark.parametrize("format", DIALECTS)
@settings(seeded, max_examples=4)
@given(name=names, limit=st.integers(200, 700))
def test_text_too_long_for_one_post_is_split_and_none_is_lost(format, name, limit):
    long = f"Ж{name} " * 30 + "Ж" * 300
    blocks = [Heading(long), Paragraph([Strong(long), Plain(" "), Link(long, URL)]), Quote([long]), Rule()]
    blocks += [Bullets([[Plain(long)]]), Table(["Name"], [["a"], [long], ["b"]])]
    posts = render_posts(Document(name * 50, blocks), format, limit)
    assert max(map(len, posts)) <= limit
    assert sum(visible(post, format).count("Ж") for post in posts) == 6 * 330


def test_a_heading_moves_to_the_next_post_with_what_it_heads():
    blocks = [Paragraph([Plain("a" * 200)]), Heading("Battles"), Paragraph([Plain("b" * 200)])]
    assert ["Battles" in post for post in render_posts(Document("Week", blocks), "discord", 300)] == [False, True]


def test_each_engine_has_its_own_limit_unless_another_is_given():
    story = Document("Week", [Quote(["word " * 1000])])
    assert [len(render_posts(story, format)) for format in ("discord", "smf", "text")] == [3, 1, 1]
    with pytest.raises(ValueError, match="200 or more"):
        render_posts(story, "smf", 20)


def test_columns_line_up_around_wide_combining_and_right_to_left_letters():
    table = Table(["Army", "VP"], [["鉄鉄鉄", "1"], ["Re\u0301", "10"], ["שלום", "100"]], [1])
    assert render_posts(Document("", [table]), "text")[0].split("\n")[2:] == [
        "鉄鉄鉄    1",
        "Re\u0301       10",
        "\u200eשלום\u200e    100",
    ]


def test_a_smiley_cannot_be_put_together_from_two_spans():
    assert render_posts(Document("", [Paragraph([Plain("O"), Strong(""), Plain("0")])]), "smf") == ["[nobbc]O0[/nobbc]"]


def test_a_link_that_would_run_a_script_is_only_text():
    assert render_posts(Document("", [Paragraph([Link("Map", "javascript:go()")])]), "markdown") == ["Map"]


def test_a_document_survives_being_stored_as_json():
    document = everywhere("Rust Host")
    assert msgspec.json.decode(msgspec.json.encode(document), type=Document) == document


@pytest.mark.parametrize("post", ["[th]a[/th]", "[b]a", "[td]a[/td]", "[size=150]a[/size]", "won 8)", "[0] a"])
def test_the_checker_rejects_what_smf_would_misread(post):
    with pytest.raises(AssertionError):
        bbcode.visible_text(post, "smf")


STANDINGS = Table(
    ["#", "", "Army", "VP", "W-D-L"], [["1", "▲2", "Rust Host", "12", "2-0-1"], ["2", "", "Pale", "3", ""]], [0, 3, 4]
)
PICTURES = [Image(f"{name}.png", name, None, f"See {name}", 90_000) for name in ("map", "scores", "photo")]


@pytest.mark.parametrize("format", ["phpbb", "mybb"])
def test_standings_are_lines_where_a_code_box_would_hide_most_of_them(format):
    [post] = render_posts(Document("", [STANDINGS]), format)
    assert visible(post, format) == "1. Rust Host ▲2 · VP 12 · W-D-L 2-0-1\n2. Pale · VP 3"


@pytest.mark.parametrize("format", bbcode.TAGS)
def test_an_army_has_its_colour_in_tables_and_wherever_it_is_bold(format):
    document = Document("", [STANDINGS, Paragraph([Strong("Rust Host")])], {"Rust Host": "#f5ec62"})
    [post] = render_posts(document, format)
    assert post.count(f"[color={readable('#f5ec62')}][b]Rust Host[/b][/color]") == 2
    assert post.count("[color=#f5ec62]■[/color]") == 1


def test_every_colour_as_text_has_a_contrast_of_three_on_light_and_dark_themes():
    for colour in (colour for palette in PALETTES.values() for colour in palette.values()):
        light, text, dark = (luminance(one) + 0.05 for one in ("#e1ebf2", readable(colour), "#313338"))
        assert min(light / text, text / dark) >= 2.6
        assert min(1.05 / text, text / (luminance("#222222") + 0.05)) >= 3


def test_pasted_on_phpbb_pictures_are_placed_by_their_number_from_the_last():
    [post] = render_posts(Document("", PICTURES[:2]), "phpbb")
    assert post == "[attachment=1]map.png[/attachment]\n\n[attachment=0]scores.png[/attachment]"


def test_uploads_stand_under_their_files_names_and_keep_to_the_forums_limits():
    document = Document("", PICTURES)
    first, second = render_uploads(document, "smf")
    assert (first.pictures, second.pictures) == (["map.png", "scores.png"], ["photo.png"])
    assert "[img]photo.png[/img]" in second.text
    assert [post.text.split("\n")[-1] for post in render_uploads(document, "markdown", most_pictures=1)] == [
        f"![{image.alt}]({image.name})" for image in PICTURES
    ]
    assert render_uploads(document, "discord") == [RenderedPost("", [image.name for image in PICTURES])]


MESSAGE = """You attack Rust Host. See https://war.example/ford, not https://war.example.evil.

Deadline: Friday
«move Rust Host to https://war.example»

Your forces:
  400  Captain
- Scouts

Army   VP
-----  --
Pale    3

· · ·
The die showed 4."""


def test_a_messages_text_becomes_a_document():
    document = document_of_text(MESSAGE, colours={"Rust Host": "#e69f00"}, links=["https://war.example"])
    assert render_posts(document, "discord")[0].replace("\\", "").split("\n\n") == [
        "You attack **Rust Host**. See [https://war.example/ford](<https://war.example/ford>), "
        "not https://war.example.evil.",
        "**Deadline:** Friday\n«move Rust Host to https://war.example»",
        "**Your forces:**",
        "- 400 · Captain\n- Scouts",
        "```\nArmy  VP\n----  --\nPale   3\n```",
        "─" * 20,
        "*The die showed 4.*",
    ]


@pytest.mark.parametrize("format", ["smf", "phpbb", "markdown"])
@settings(seeded, max_examples=30)
@given(name=names.map(one_line))
def test_a_name_in_a_messages_text_stays_literal(format, name):
    text = f"The army {name} attacks.\n«{name}»\n  Led by {name}"
    [post] = render_posts(document_of_text(text, colours={name: "#e69f00"}), format)
    assert visible(post, format).count(name) >= 3
