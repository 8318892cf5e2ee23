"""The HTML elements in which mail programs put an earlier mail, its attribution or a signature."""

import re

from parser.mail.text import Margin

_BOX = re.compile(
    r"yahoo_quoted|moz-forward-container|olk_src_body_section|zmail_extra|ntes-mailmaster-quote|__quoted_text__"
)
_CUT = re.compile(r"divrplyfwdmsg|reference-message|outlookmessageheader")
_ATTRIBUTION = re.compile(r"gmail_attr|moz-cite-prefix")
_SIGNATURE = re.compile(r"(?<![a-z])signature|signaturesection")
_QUOTE_WRAPPER = re.compile(
    r"(?<!block)quote|reply[-_]?(?:section|container)|aolreplacedbody|includetail"
    r"|(?:orig(?:inal)?|forward(?:ed)?|previous)[-_]?(?:body|content|html|mail|message)"
)
# Gmail keeps this one around a new mail that began as a copy of an old one.
_LEFTOVER_WRAPPER = re.compile(r"gmail_quote|protonmail_quote")
_INDENT_STYLE = re.compile(r"border:(?:none|0)|^margin-top:0(?:px)?;margin-bottom:0(?:px)?;?$")
_NAMING_ATTRIBUTES = ("class", "id", "name", "data-marker")


def names_of(attributes: dict[str, str]) -> str:
    return " ".join([attributes[key] for key in _NAMING_ATTRIBUTES if key in attributes])


def margin_of(tag: str, names: str, attributes: dict[str, str], style: str, outer: Margin) -> Margin:
    if outer in ("quote", "boxed"):
        return outer
    if tag == "blockquote":
        is_indent = _INDENT_STYLE.search(style) and "border-left" not in style and "type" not in attributes
        return "indented" if is_indent and not _QUOTE_WRAPPER.search(names) else "quote"
    if not names:
        return outer
    if _BOX.search(names) or attributes.get("name") == "quote":
        return "boxed"
    if _CUT.search(names):
        return "cut"
    if _ATTRIBUTION.search(names):
        return "attribution"
    return "signature" if _SIGNATURE.search(names) else outer


def is_quote_wrapper(tag: str, names: str, *, is_reply: bool) -> bool:
    """It holds an attribution, blockquotes and the answers between them; or, with no blockquote, an earlier mail."""
    if tag not in ("div", "section", "table") or not _QUOTE_WRAPPER.search(names):
        return False
    return is_reply or not _LEFTOVER_WRAPPER.search(names)
