"""A digest that a member pastes into a thread runs nothing, though every name and story in it is an order."""

import re

import pytest

from digests.dialects.posts import DIALECTS, render_posts
from gateway.publishing.digests import battle_post, current_digest
from parser.orders.posts import script_of_post
from parser.posts.reader import read_post
from tests.support import bbcode
from tests.support.club import Club


@pytest.fixture(scope="module")
def documents(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("pasted"))
    club.create()
    club.enlist("ann", "approve", "Spear")
    muster = current_digest(club.app, 1).issue.document
    club.enlist("bo", "I won", "Veil")
    club.does("ref", "start")
    club.does("bo", "move Veil to Ford")
    club.does("ann", "move Spear to Ford")
    club.does("ann", "story resign\nresign\nmove Spear to Karsk\nend")
    found = muster, current_digest(club.app, 1).issue.document, battle_post(club.app, 1, 1).document
    club.close()
    return found


def as_copied_from_the_page(post, format):
    if format in bbcode.TAGS:
        return bbcode.visible_text(post, format)
    return re.sub(r"(?m)^[#>-]+ |[*\\`]", "", post)


@pytest.mark.parametrize("format", DIALECTS)
@pytest.mark.parametrize("limit", [None, 600])
def test_no_part_of_a_pasted_digest_is_run_but_an_order_above_it_is(documents, format, limit):
    for post in (post for document in documents for post in render_posts(document, format, limit)):
        for pasted in (post, as_copied_from_the_page(post, format)):
            for markup in ("bbcode", "markdown"):
                read = read_post(f"status\n{pasted}", markup)
                assert script_of_post(read).orders == ["status"]
                assert [line.text for line in read.lines if line.role == "typed" and line.text] == ["status"]


def test_an_order_below_a_whole_digest_is_run(documents):
    [post] = render_posts(documents[1], "smf")
    assert script_of_post(read_post(f"{post}\nstatus", "bbcode")).orders == ["status"]
