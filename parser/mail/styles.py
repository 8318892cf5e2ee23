"""What CSS says about whether text is seen."""

import re

_HIDING = re.compile(
    r"display:none|visibility:hidden|mso-hide:all|line-through|(?<![\w-])(?:opacity|max-height):0(?:px)?(?![\w.])"
)
_SHEET = re.compile(r"<style(?:[^<>]*>)?(.*?)(?:</style|\Z)", re.IGNORECASE | re.DOTALL)
_COMMENT = re.compile(r"/\*.*?(?:\*/|\Z)|<!--|-->", re.DOTALL)
_BRACE = re.compile(r"([{}])")


def hides(style: str) -> bool:
    """`style` is in lower case, without spaces. Struck-out text is withdrawn, so it counts as unseen."""
    return _HIDING.search(style) is not None


def hiding_selectors(html: str) -> set[str]:
    """Those of the page's style sheets, except within `@media` and the like, which hold for some screens only."""
    selectors: set[str] = set()
    for sheet in _SHEET.findall(html):
        pieces = _BRACE.split(_COMMENT.sub("", sheet).lower())
        depth = 0
        for before, brace, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
            depth = depth + 1 if brace == "{" else max(depth - 1, 0)
            if (brace, depth) == ("{", 1) and hides("".join(after.split())):
                selectors.update(selector.strip() for selector in before.rpartition(";")[2].split(","))
    return selectors


def is_selected(tag: str, attributes: dict[str, str], selectors: set[str]) -> bool:
    """By one class or an id, as editors write them: `.s1`, `span.s1`, `#old`."""
    names = [*(f".{name}" for name in attributes.get("class", "").split()), f"#{attributes.get('id', '')}"]
    return any(name in selectors or tag + name in selectors for name in names)
