import math

import pytest

from gateway.channels.web.site import open_site
from gateway.settings.loader import load_settings
from parser.toml_files import FileMistake
from tests.support import stories
from tests.support.forum_club import ForumClub
from tests.support.forums.smf import SmfStandIn
from tests.support.loopback import free_port, wait_until
from tests.support.site import LINK, Visitor, running_site


def is_signed_in(visitor):
    return visitor.open("/play").path != "/sign-in"


def ask(site, who):
    """The link is sent once the page has been, so the mail may take a moment."""
    return site.visitor().open("/sign-in").press("Send me a link", who=who)


def test_c63_a_link_comes_by_mail_and_only_its_button_uses_it_up(site):
    stories.begin(site.club)
    answer = site.club.write("ann", "sign in")
    link = LINK.search(answer.text)[0]
    scanner, ann, late = site.visitor(), site.visitor(), site.visitor()
    scanner.open(link), scanner.client.head(link)
    assert not is_signed_in(scanner)
    too_late = late.open(link).filled("Sign in")
    assert "Rust Host" in ann.open(link).press("Sign in")
    assert too_late().status == 410 and not is_signed_in(late)
    assert link.rpartition("/")[2].encode() not in b"".join(
        bytes(row.token_hash) + row.identity.encode() for row in rows(site)
    )
    assert f"{site.url}/play/cross" in site.club.mail("bo")[-1]


def rows(site):
    with site.club.app.database.reading() as connection:
        return connection.exec_driver_sql("SELECT * FROM sign_ins").all()


def test_c63_a_link_expires_and_is_no_session(site):
    link, visitor = site.link_for("ann"), site.visitor()
    visitor.client.cookies[f"fieldpost-{site.club.app.settings.web.port}-session"] = link.rpartition("/")[2]
    assert not is_signed_in(visitor)
    site.club.wait(minutes=61)
    assert "no longer works" in visitor.open(link)


def test_c63_the_form_writes_only_to_members_a_few_times_and_tells_nobody_who_they_are(site):
    stories.begin(club := site.club)
    pages = [ask(site, who) for who in ("zed@players.example", *["Ann@Players.example "] * 7, "bo@players.example")]
    assert len({(page.status, page.text) for page in pages}) == 1
    wait_until(lambda: club.mail("bo", "sign in") and len(club.mail("ann", "sign in")) >= 5)
    assert len(club.mail("ann", "sign in")) == 5 and not club.mail("zed")
    assert "Rust Host" in site.visitor().open(LINK.search(club.mail("ann")[-1].text)[0]).press("Sign in")
    answers = [club.write("ann", "sign in") for _ in range(6)]  # the form has not used these up
    assert [bool(LINK.search(answer.text)) for answer in answers] == [True] * 5 + [False]


def test_c63_without_a_public_address_only_the_host_gets_a_link(tmp_path):
    with running_site(tmp_path, is_public=False) as site:
        stories.begin(site.club)
        assert "no public address" in site.club.write("ann", "sign in")
        assert "fieldpost order" in site.visitor().open("/sign-in")
        assert is_signed_in(site.visitor("ann"))
        site.club.does("ann", "sign in\nmove Spear to Cross")
        assert "Cross" in site.club.mail("ann")[-1]
        assert not [mail for mail in site.club.mail() if site.url in mail]


def test_c63_a_forum_member_gets_the_link_in_private_and_plays_on_the_site(make_club, monkeypatch):
    port = free_port()
    url = f"http://127.0.0.1:{port}"
    with SmfStandIn() as forum:
        war = ForumClub(make_club, forum, monkeypatch, settings=f'[web]\nport = {port}\nurl = "{url}"')
        war.open_war(battle=False).says("cy", "sign in")
        assert not [post for post in forum.our_posts if "sign-in/" in post.text]
        with open_site(war.club.app, lambda: math.inf):
            link = LINK.search(war.inbox("cy")[-1].post.text)[0]
            assert "Rust Host" in Visitor(url).open(link).press("Sign in")
            Visitor(url).open("/sign-in").press("Send me a link", who="@cy")
        war.tick()
        assert LINK.search(war.inbox("cy")[-1].post.text)[0] != link


def test_c63_without_a_site_the_order_says_so(club):
    assert "has no site" in club.is_refused("ann", "sign in", "C63")


def test_c64_new_key_signs_out_everywhere_and_signing_out_only_here(site):
    stories.begin(club := site.club)
    phone, laptop, work, bo = map(site.visitor, ("ann", "ann", "ann", "bo"))
    copied, unused = dict(work.client.cookies), site.link_for("ann")
    work.open("/play").press("Sign out")
    work.client.cookies = copied
    assert not is_signed_in(work) and is_signed_in(laptop)
    move = laptop.open("/play").filled("Cross")
    assert "signed out everywhere" in phone.open("/play").follow("Sign out everywhere").press("Sign out everywhere")
    assert [*map(is_signed_in, (phone, laptop, bo))] == [False, False, True]
    assert move().status == 403 and phone.open(unused).status == 410
    assert "Done" in club.reply("ann", "move Spear to Cross")  # she was mailed a key that works


def test_c64_a_session_ends_with_time_or_with_its_address(site):
    stories.begin(club := site.club)
    club.does("ann", "add address ann@work.example")
    club.reply("ann@work.example", "confirm")
    bo, work = site.visitor("bo"), site.visitor("ann@work.example")
    assert "Rust Host" in work.open("/play")
    club.does("ann", "remove address ann@work.example")
    assert is_signed_in(bo) and not is_signed_in(work)
    club.wait(days=31)
    assert not is_signed_in(bo)


@pytest.mark.parametrize(
    "line", ['url = "war.club.example"', 'url = "https://a.example/?b"', "port = 0", 'host = "a:1"']
)
def test_a_bad_setting_is_named(tmp_path, line):
    (tmp_path / "fieldpost.toml").write_text(f'address = "orders@club.example"\n[web]\n{line}')
    with pytest.raises(FileMistake, match=line.split()[0]):
        load_settings(tmp_path)
