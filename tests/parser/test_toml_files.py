from datetime import datetime
from typing import Annotated, Literal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import Meta, Struct, field

from parser.toml_files import FileMistake, convert, read_toml


class Place(Struct, forbid_unknown_fields=True):
    name: Annotated[str, Meta(min_length=1, max_length=10)]
    kind: Literal["city", "spaceport"] | None = None
    links: list[str] = field(default_factory=list)

    def __post_init__(self):
        if self.name in self.links:
            raise ValueError("A place cannot link to itself.")


class Deed(Struct, forbid_unknown_fields=True):
    cost: Annotated[int, Meta(ge=0)]


class Campaign(Struct, forbid_unknown_fields=True):
    open: bool = False
    starts: datetime | None = None
    places: list[Place] = field(default_factory=list)
    deeds: dict[str, Deed] = field(default_factory=dict)
    prices: dict[Literal["move", "deploy"], int] = field(default_factory=dict)


def load(content):
    return convert(read_toml(content, "war.toml"), Campaign, "war.toml")


def mistake(text):
    with pytest.raises(FileMistake) as caught:
        load(text.encode())
    return str(caught.value)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_a_file_reads_the_same_however_it_was_saved(encoding, line_end):
    text = 'starts = 2030-01-31T18:00:00\n[[places]]\nname = "Café’s"\n'.replace("\n", line_end)
    campaign = load(text.encode(encoding))
    assert campaign.places == [Place("Café’s")]
    assert campaign.starts.hour == 18


@pytest.mark.parametrize(
    ("line", "fix"),
    [
        ("name = “Ford”", 'straight quotes ("), not the curly'),
        ('name = "Ford”', "not the curly"),
        ('links = ["Ford", “Oris”]', "not the curly"),
        ('name\xa0= "Ford"', "special space"),
        ("name = Ford", "text in straight quotes"),
        ("host = 127.0.0.1", "text in straight quotes"),
        ('name = "Ama’s Gate', "closing quote"),
        ('name = "The "Ford""', "single quotes"),
        (r'map = "C:\Users\map.png"', "backslash"),
        ('links = ["Ford" "Oris"]', "comma"),
        ("name: Ford", "key = value"),
        ("ready = True", "small letters"),
        ("points = 2,000", "plain digits"),
        ("starts = 31/01/2030", "2030-01-31"),
        ("name =", "value is missing"),
        ("[places", "heading"),
        ("```toml", "Remove this line"),
        ("open = false", "given twice"),
    ],
)
def test_a_syntax_error_names_the_line_and_the_fix(line, fix):
    message = mistake(f"open = true\n{line}\n")
    assert message.startswith("war.toml: line 2")
    assert fix in message


def test_a_syntax_error_never_shows_the_value_which_may_be_a_password():
    assert "hunter2" not in mistake("password = hunter2")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("opne = true", 'opne: There is no such key. Did you mean "open"?'),
        ("[deeds.raid]\ncost=1\nzzz = 1", "deeds.raid.zzz: There is no such key. Use one of: cost."),
        ('open = "yes"', "open: It must be true or false without quotes."),
        ("starts = 2030-01-31", "starts: It must be a date and time such as 2030-01-31T18:00:00."),
        ('starts = "soon"', "starts: It must be a date and time such as 2030-01-31T18:00:00."),
        ('[[places]]\nname = "A"\nkind = "City"', 'places "A".kind: "City" is not a choice here. Did you mean "city"?'),
        ('[[places]]\nname = "A"\nkind = 1', 'places "A".kind: It must be one of: city, spaceport.'),
        ('[[places]]\nname = "A"\n[[places]]', "places (entry 2).name: This key is missing. Add it."),
        ('[[places]]\nname = ""', "places (entry 1).name: It must not be empty."),
        ('[[places]]\nname = "Road to Ruin"', 'places "Road to Ruin".name: It must have at most 10 characters.'),
        ('[[places]]\nname = "A"\nlinks = "B"', 'places "A".links: It must be a list in [square brackets].'),
        ('[[places]]\nname = "A"\nlinks = ["A"]', 'places "A": A place cannot link to itself.'),
        ("[places]", "places: It must be a list. Give each entry the heading [[places]], with two brackets."),
        ("[deeds]\nscout.cost = 1\nraid.cost = -1", "deeds.raid.cost: It must be at least 0, not -1."),
        ("[deeds.raid]\ncost = 1.9", "deeds.raid.cost: It must be a whole number without quotes."),
        ("[prices]\nmvoe = 1", 'prices: "mvoe" is not a choice here. Did you mean "move"?'),
        ("[deeds.a]\ncost=1\nopen=1", "deeds.a.open: This key belongs at the top. Move it above the first [heading]."),
    ],
)
def test_a_wrong_key_or_value_is_explained_in_plain_words(text, message):
    assert mistake(text) == f"war.toml: {message}"


def test_a_word_processors_document_is_recognised():
    assert "Save it as plain text" in mistake(r"{\rtf1\ansi open = true}")


KEYS = st.sampled_from(["open", "starts", "places", "deeds", "prices", "name", "kind", "links", "cost", "a.b[0]", ""])
VALUES = st.recursive(
    st.integers() | st.text(max_size=3) | st.booleans() | st.dates(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.dictionaries(KEYS, VALUES, max_size=2))
def test_any_table_is_converted_or_explained_without_jargon(table):
    try:
        assert isinstance(convert(table, Campaign, "war.toml"), Campaign)
    except FileMistake as error:
        assert "`" not in str(error)
