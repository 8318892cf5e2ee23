"""A page's form, filled in as a browser would send it."""

from bs4 import Tag

from gateway.channels.forum.backends.bulletin.browser import Fields, Page
from gateway.channels.forum.outcomes import Blocked, Failed

_CAPTCHA = (
    "[name*='_vv['], [name=confirm_code], [name=qa_answer], .g-recaptcha, .h-captcha, .cf-turnstile, [data-sitekey]"
)


def changed_theme(lacking: str) -> Failed:
    return Failed(Blocked("theme", f"The board's page lacks {lacking}."))


class Form:
    def __init__(self, page: Page, selector: str, what: str) -> None:
        element = page.html.select_one(selector)
        if element is None:
            raise changed_theme(what)
        self.page = page
        self.element = element
        self.action = page.address(element.get("action", ""))
        self.fields: Fields = [  # as pairs, since some names repeat
            (str(control["name"]), value)
            for control in element.select("input[name], textarea[name], select[name]")
            if (value := _value_of(control)) is not None
        ]

    @property
    def has_captcha(self) -> bool:
        return self.element.select_one(_CAPTCHA) is not None

    def has(self, name: str) -> bool:
        return self.element.find(None, {"name": name}) is not None

    def value(self, name: str) -> str:
        return dict(self.fields).get(name, "")

    def filled(self, values: dict[str, str], without: tuple[str, ...] = ()) -> Fields:
        return [*(field for field in self.fields if field[0] not in (*values, *without)), *values.items()]


def _value_of(control: Tag) -> str | None:
    kind = str(control.get("type", "")).lower()
    if control.has_attr("disabled") or kind in ("submit", "button", "file", "image", "reset"):
        return None
    if control.name == "textarea":
        return control.get_text()
    if control.name == "select":
        option = control.select_one("option[selected]") or control.select_one("option")
        return str(option.get("value", option.get_text())) if option else None
    if kind in ("checkbox", "radio"):
        return str(control.get("value", "on")) if control.has_attr("checked") else None
    return str(control.get("value", ""))
