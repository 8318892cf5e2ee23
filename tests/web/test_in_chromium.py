import re

from tests.support import stories
from tests.support.browser import DESKTOP, PHONE, axe, scrolls_sideways, tab_to
from tests.support.hex_table import HexTable


def place(page, name):
    return page.locator(f'[data-place="{name}"]')


def is_sound(page):
    page.evaluate("document.querySelectorAll('details').forEach(one => one.open = true)")
    assert not axe(page) and not scrolls_sideways(page)


def test_a_force_is_tapped_shows_its_costs_and_moves_but_asks_before_an_attack(site, open_page):
    stories.begin(club := site.club, top='theme = "parchment"')
    club.does("bo", "move Veil to Cross")
    page = site.signed_in(open_page(PHONE), "ann")
    place(page, "Karsk").tap()
    assert page.locator(".target").count() == 2 and place(page, "Mill").locator(".cost").text_content() == "2 AP"
    place(page, "Cross").tap()
    assert page.get_by_role("button", name="Move Spear to Cross · 2 AP").is_visible() and not club.state["battles"]
    is_sound(page)
    place(page, "Mill").tap()
    page.get_by_role("heading", name="Done").wait_for()
    assert stories.where(club, "Spear") == "Mill"


def test_hex_orders_are_filed_on_the_map_and_a_forms_fields_follow_its_choice(site, open_page):
    HexTable(club := site.club).face_off(2500, 1000)
    page = site.signed_in(open_page(PHONE), "ann")
    page.get_by_text("Attack", exact=True).first.click()
    attack = page.locator("details[open] form")
    attack.get_by_label(re.compile("Attack D2")).check()
    assert int(attack.get_by_label("Points").get_attribute("min")) > 1
    attack.get_by_label(re.compile("Move into C3")).check()
    assert attack.get_by_label("Points").get_attribute("min") == "1"
    place(page, "C2").tap(), place(page, "D2").tap()
    page.locator("#map-points").fill("1200")
    is_sound(page)
    page.locator(".moves").get_by_role("button", name="Attack D2").tap()
    page.get_by_role("heading", name="Done").wait_for()
    assert [one.text for one in club.campaign.sealed] == ["attack D2 from C2 with 1200"]


def test_a_result_is_reported_without_scripts_and_ruled_on_by_keyboard_alone(site, open_page):
    stories.clash(club := site.club)
    page = site.signed_in(open_page(PHONE, scripts=False), "ann")
    page.locator("summary", has_text="Report the result").click()
    page.get_by_label("I won").check()
    page.get_by_role("button", name="Report the result").click()
    page.get_by_role("heading", name="Done").wait_for()
    club.does("bo", "dispute it was a draw")

    page = open_page(DESKTOP)
    page.goto(site.link_for("ref"))
    for name, then in ("Sign in", "Disputes"), ("A draw", "Done"):
        is_sound(page)
        tab_to(page, page.get_by_role("button", name=name))
        page.keyboard.press("Enter")
        page.get_by_role("heading", name=then).wait_for()
    assert club.army("Rust Host")["draws"] == 1
