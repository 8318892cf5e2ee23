"""A strict reader of each engine's BBCode: it fails on a tag, a nesting or a smiley that we did not mean."""

import re

COMMON = {
    "b": "",
    "i": "",
    "url": r"=https?://[^\s\[\]\"']+",
    "img": "",
    "quote": "",
    "list": "",
    "color": r"=#[\da-f]{6}",
}
TAGS = {
    "smf": COMMON | {"size": r"=\d\dpt", "li": "", "hr": "", "table": "", "tr": "", "td": "", "nobbc": ""},
    "phpbb": COMMON | {"size": r"=(1\d\d|200)", "*": "", "attachment": r"=\d"},
    "mybb": COMMON | {"size": r"=(x-)?large", "*": "", "hr": ""},
    "xenforo": COMMON | {"heading": r"=[123]", "*": "", "table": "", "tr": "", "th": "", "td": "", "plain": ""},
}
PARENTS = {"li": "list", "*": "list", "tr": "table", "td": "tr", "th": "tr"}
VERBATIM = {"nobbc", "plain", "img"}
UNPAIRED = {"*", "hr"}
SMILEY_LINK_OR_MENTION = re.compile(r"[:;]-?[()DPop]|:\w*[a-z]\w*:|://|www\.\w|@\w")
OWN_HAZARDS = {
    "smf": r"(?<!/)\b8\)|O0|\?\?\?|\^-\^|&#",
    "phpbb": r"8-\)",
    "mybb": r"\((c|r|tm)\)|<",
    "xenforo": r"o_O|8-\)|\([yn]\)",
}
TAG = re.compile(r"\[(/?)([a-zA-Z]+|\*)(=[^\[\]]*)?\]")


def visible_text(post, engine):
    """What a reader would see of the post."""
    shown, stack, position = [], [], 0
    while tag := TAG.search(post, position):
        shown.append(_text(post[position : tag.start()], engine, stack))
        position = tag.end()
        closes, name, argument = tag[1], tag[2].lower(), tag[3] or ""
        assert name in TAGS[engine], f"{engine} has no {tag[0]}"
        if closes:
            assert stack and stack.pop() == name, f"{tag[0]} closes nothing"
            continue
        assert re.fullmatch(TAGS[engine][name], argument), f"bad argument in {tag[0]}"
        assert name not in PARENTS or stack[-1:] == [PARENTS[name]], f"{tag[0]} is out of place"
        if name in VERBATIM:
            end = re.compile(rf"\[/{name}\]", re.IGNORECASE).search(post, position)
            assert end, f"{tag[0]} is never closed"
            shown.append(post[position : end.start()])
            position = end.end()
        elif name not in UNPAIRED:
            stack.append(name)
    assert not stack, f"{stack} left open"
    return "".join(shown) + _text(post[position:], engine, stack)


def _text(text, engine, stack):
    assert not text.strip() or stack[-1:] not in (["table"], ["tr"]), f"{text!r} is outside any cell"
    # phpBB's recipe leaves a bracket just before an empty tag.
    assert "[" not in (text.removesuffix("[") if engine == "phpbb" else text), f"bare bracket in {text!r}"
    bare = re.sub(r"&#\d+;", "\0", text) if engine == "mybb" else text
    assert not SMILEY_LINK_OR_MENTION.search(bare), f"{text!r} would not stay text"
    assert not re.search(OWN_HAZARDS[engine], bare), f"{text!r} would not stay text"
    return re.sub(r"&#(\d+);", lambda entity: chr(int(entity[1])), text) if engine == "mybb" else text
