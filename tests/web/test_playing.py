"""Whole games through the forms alone, as a browser without scripts sends them."""

from datetime import timedelta

from tests.support import photos, stories
from tests.support.club import ROSTER
from tests.support.hex_table import HexTable


def test_a_node_campaign_is_joined_mustered_and_fought(site):
    club = site.club.create("cross")
    ann, bo, ref = map(site.visitor, ("ann", "bo", "ref"))
    page = ann.open("/play").follow(club.campaign.setup.name).press("Join", army="If {Only}?", faction="Orks")
    assert club.army("If {Only}?")["faction"] == "Orks" and "Raise a battleforce" in page
    assert "create force" in club.mail("ann")[-1]  # the welcome, so that she can play by mail too
    page = page.press("Raise a force", name="Spear", block="HQ: Gear Baron, 400")
    assert page.answer.startswith("Not done") and page.soup.select_one("[name=block]").text.strip().startswith("HQ:")
    page.press("Raise a force", block=ROSTER)
    page = bo.open("/play/cross").press("Join", army="Pale Court")
    page.press("Raise a force", name="Veil", files=[("list.txt", ROSTER.encode())])
    assert [force["points"] for force in club.state["forces"]] == [1000, 1000]

    ref.open("/play").press("Start the campaign")
    assert "Done" in bo.open("/play").press("Cross · 2 AP").answer
    page = ann.open("/play").press("Cross")
    assert "Battle 1 against Pale Court" in page and club.mail("ann", "Battle 1") and club.mail("bo", "Battle 1")
    page.press("Report the result", "I won", score="45-30", files=[("table.jpg", photos.photo(size=(400, 300)))])
    page = bo.open("/play")
    assert club.events("photos_added") and "45-30" in page
    page.press("Dispute the result", reason="Was it not a draw?")
    page = ref.open("/play")
    assert "Was it not a draw?" in page
    assert "None waits for your ruling" in page.press("If {Only}? won")
    assert stories.holder(club, "Cross") == "If {Only}?"


def test_a_hex_turn_is_filed_answered_and_its_casualties_listed(site):
    table = HexTable(site.club)
    ann, bo = site.visitor("ann"), site.visitor("bo")
    page = ann.open("/play").press("Move", destination="B1")
    assert "move Amber Fleet to B1" in page and "no sealed" not in page
    page = page.press("Take back").press("Land", "Land Amber Fleet on C2", points=2500)
    assert [one.text for one in site.club.campaign.sealed] == ["land 2500 from Amber Fleet on C2"]
    assert "The step waits for Bronze" in page.press("I am ready")
    page = bo.open("/play").press("Land", "Land Bronze Fleet on E2", points=1000)
    page.press("Reinforce", target="D2", points=1000).press("I am ready")
    ann.open("/play").press("Attack", "Attack D2 (Bronze, 1,000)", points=1000).press("I am ready")
    bo.open("/play").press("I am ready").press("Stand and fight")
    page = ann.open("/play").press("Report the result", "I won, totally")
    page.press("List the casualties", "Amber", block="Guard, 400, destroyed\nTanks, 600, intact")
    page = bo.open("/play")
    assert "Guard" in page
    page.press("Give the points lost", "Bronze", points=1000).press("Yes, that is right")
    ann.open("/play").press("Yes, that is right")
    assert not table.battles and site.club.events("battle_settled")[0]["total"]


def test_a_tournament_takes_a_list_and_a_result(site):
    club = site.club.create("cup")
    club.enlist("ann", "Rust Host"), club.enlist("bo", "Pale Court")
    ann = site.visitor("ann")
    assert "Your list Spear" in ann.open("/play").press("Enter your list", name="Spear", block=ROSTER)
    club.does("ref", "start")
    assert "round 1" in ann.open("/play").press("Report the result", "We drew")
    site.visitor("bo").open("/play").press("Yes, that is right")
    assert [army.draws for army in club.campaign.armies.values()] == [1, 1]


def test_a_drastic_order_asks_first(site):
    stories.begin(club := site.club, 3)
    page = site.visitor("ann").open("/play").follow("Resign").press("Resign")
    assert "This is what «resign» would do" in page.answer
    assert "dropped" in page.press("No").answer and not club.campaign.armies["Rust Host"].retired
    assert "Not done" in page.press("Yes").answer
    page.follow("Resign").press("Resign").press("Yes")
    assert club.campaign.armies["Rust Host"].retired


def test_own_words_are_understood_asked_about_and_undone(site):
    stories.begin(club := site.club)
    page = site.visitor("ann").open("/play").press("Send", words="Please march Spear to Cross")
    assert stories.where(club, "Spear") == "Cross"
    page = page.press("Undo").press("Send", words="I think I should move Spear to Mill")
    assert page.answer.startswith("Go ahead") and stories.where(club, "Spear") == "Karsk"
    page = page.press("Yes")
    assert stories.where(club, "Spear") == "Mill"
    assert "Nothing was changed" in page.press("Send", words="thanks").answer


def test_nothing_in_a_text_ends_it_or_is_run(site):
    stories.begin(club := site.club)
    page = site.visitor("ann").open("/play").follow("Tell a story")
    page.press("Tell a story", title="The End", block="<b>It was the</b>\nend\nmove Spear to Cross")
    assert stories.where(club, "Spear") == "Karsk"
    assert "end\nmove Spear to Cross" in club.events("story")[0]["text"]


def test_photos_and_an_emblem_are_uploaded(site):
    stories.clash(club := site.club)
    page = site.visitor("ann").open("/play").follow("Add photos")
    assert "Not done" in page.press("Add photos", files=[("notes.jpg", b"no picture")]).answer
    page = page.press("Add photos", files=[(f"{n}.jpg", photos.photo(n, (400, 300))) for n in (1, 90)])
    assert len(club.events("photos_added")[0]["photos"]) == 2
    page.follow("Choose an emblem").press("Choose an emblem", files=[("logo.png", photos.logo())])
    assert club.campaign.armies["Rust Host"].emblem


def test_a_referee_sees_quiet_players_acts_for_one_and_copies_a_post(site):
    stories.begin(club := site.club)
    club.wait(days=club.campaign.setup.settings.silent_days + 1)
    page = site.visitor("ref").open("/play")
    assert page.text.count("Silent for") == 2
    page = page.follow("Give an order for them").follow("Move").press("Move", destination="Cross")
    assert stories.where(club, "Spear") == "Cross" and club.mail("ann")[-1].text.count("referee")
    page = page.follow("Change a setting").press("Change a setting", "battle_days", value="9")
    assert club.campaign.setup.settings.battle_days == 9
    club.does("bo", "move Veil to Cross")
    post = page.follow("Posts to copy").follow("Battle 1")
    assert "[b]" in post.soup.select_one("#smf-1").text and "Pale Court" in post.soup.select_one("#discord-1").text


def test_undo_is_offered_only_for_what_the_form_itself_did(site):
    stories.begin(club := site.club)
    club.does("ann", "move Spear to Cross")
    club.now += timedelta(days=1, hours=1)  # so that hearing from her takes an entry
    page = site.visitor("ann").open("/play").follow("Change your name").press("Change your name", name="Annie")
    assert page.answer.startswith("Done") and "Undo" not in page.answer
