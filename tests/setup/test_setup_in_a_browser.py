"""From an empty folder to invitations sent, in Chromium, by keyboard alone."""

from tests.support.browser import DESKTOP, PHONE, axe, scrolls_sideways, tab_to
from tests.support.setup_pages import ADDRESS


class Keyboard:
    def __init__(self, page):
        self.page = page

    def type(self, name, text):
        tab_to(self.page, self.page.locator(f"#{name}"))
        self.page.keyboard.press("Control+a")
        self.page.keyboard.insert_text(text)

    def press(self, role, words):
        tab_to(self.page, self.page.get_by_role(role, name=words).first)
        self.enter()

    def enter(self):
        with self.page.expect_navigation():
            self.page.keyboard.press("Enter")

    def judge(self):
        assert axe(self.page) == [] and not scrolls_sideways(self.page), self.page.url


def test_an_organiser_gets_from_an_empty_folder_to_invitations_by_keyboard(organiser, provider, open_page):
    page = open_page(PHONE | {"timezone_id": "Europe/Dublin"})
    page.route("**/*.png", lambda route: route.abort())  # drawing is slow, and is tested elsewhere
    keys = Keyboard(page)
    page.goto(organiser.link)
    keys.press("button", "Begin")
    keys.type("address", ADDRESS)
    keys.enter()
    keys.press("button", "Next")
    for name in ("imap-host", "outbound-host"):
        keys.type(name, provider.fields[name])
    keys.type("imap-password", "secret")
    tab_to(page, page.locator("summary"))
    page.keyboard.press("Enter")
    for table in ("imap", "outbound"):
        keys.type(f"{table}-port", provider.fields[f"{table}-port"])
        page.keyboard.press("Tab")
        page.keyboard.press("End")
    keys.type("imap-user", "game")
    keys.enter()
    keys.press("link", "Next: the campaign")  # which the script brings in when the checks end

    keys.type("name", "The War for the Ford")
    keys.type("referees", "sam@club.example")
    keys.enter()
    assert page.input_value("#timezone") == "Europe/Dublin"
    keys.type("timezone", "UK")
    keys.enter()
    assert page.evaluate("document.activeElement.id") == "mistakes"
    keys.judge()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.id") == "timezone"
    keys.type("timezone", "Europe/London")
    keys.enter()
    page.set_viewport_size(DESKTOP["viewport"])
    keys.press("link", "Use this map")
    keys.press("link", "Go on without")
    keys.type("people", "Ann <ann@players.example>\nbo@players.example")
    keys.press("button", "check the list")
    keys.press("button", "Create the campaign")
    page.get_by_role("link", name="keep it running").wait_for()
    keys.judge()
    invited = [mail.message["To"] for mail in provider.messages if "invited" in mail.message["Subject"]]
    assert sorted(invited) == ["ann@players.example", "bo@players.example"]
