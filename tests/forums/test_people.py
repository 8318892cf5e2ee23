"""Linking, and a season with no mail, through the forum channel itself."""

import re

import pytest
from msgspec.structs import replace

from gateway.identity import MAIL
from gateway.storage import people
from tests.support.club import ROSTER
from tests.support.forums.discord import DiscordStandIn
from tests.support.forums.discourse import DiscourseStandIn


def code_in(text):
    return re.search(r"link\s([A-Z0-9]{9})", text)[1]


@pytest.mark.parametrize("answer", ["confirm", "@Fieldpost yes"])
def test_c60_a_link_asked_for_and_confirmed_in_the_thread_shows_no_code_or_address_there(war, answer):
    war.says("cy", "link")
    code = code_in(war.inbox("cy")[-1])
    war.club.write("cyril", f"link {code}")
    war.club.reply("cyril", "confirm")
    war.tick()
    assert "cyril@players.example" in war.inbox("cy")[-1]
    war.says("cy", answer)
    assert "are now one person" in war.inbox("cy")[-1]
    assert "Rust Host is" in war.club.reply("cyril", "status")
    assert not re.search(f"cyril|{code}", "".join(post.text for post in war.forum.our_posts))


def test_c60_a_mail_player_links_from_discord_and_has_notices_there(make_forum_club):
    war = make_forum_club(DiscordStandIn).open_war()
    code = code_in(war.club.reply("bo", "link").text)
    assert "One step is left" in war.says("bobby", f"link {code}")
    assert "@Bobby on Discord" in war.club.mail("bo")[-1]
    war.club.reply("bo", "yes")
    assert "notices now go to" in war.writes("bobby", "use forum")
    war.says("cy", "report win")
    assert "says they beat you" in war.inbox("bobby")[-1]
    war.says("bobby", "approve")
    assert not war.club.state["battles"]
    assert "players.example" not in "".join(post.text for post in war.forum.our_posts)


@pytest.mark.parametrize("kind", [DiscordStandIn, DiscourseStandIn])
def test_c62_a_battle_is_refereed_and_fought_with_no_mail(make_forum_club, kind):
    war = make_forum_club(kind)
    club, app = war.club, war.club.app
    app.settings = replace(app.settings, address="")
    del app.channels[MAIL]
    club.create(top=f'open = false\nreferees = ["{war.identity("dave")}"]')
    war.tick()
    war.says("cy", "Count me in for this one, please")
    di = f"<@{war.id('di')}>" if kind is DiscordStandIn else war.identity("di")
    war.says("dave", f"invite @Cy and {di}")
    for who, army, force in ("cy", "Rust Host", "Spear"), ("di", "Pale Court", "Veil"):
        assert "You are invited" in war.inbox(who)[0]
        war.writes(who, f"join ford as {army}\ncreate force {force}\n{ROSTER}\nend")
    war.says("dave", "start")
    war.posts("di", "move Veil to Ford")
    war.says("cy", "move Spear to Ford")
    war.says("cy", "report win")
    war.says("di", "approve")
    assert club.events("battle_settled") and not club.mail() and not war.faults
    with app.database.reading() as connection:
        assert people.name_of(connection, war.identity("di")) == "Di"
