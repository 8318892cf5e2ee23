"""Give every row its role. Nothing is cut: what is not typed is still there to be reported."""

from parser.mail.attributions import attribution_at, is_between_arrows, may_open_attribution
from parser.mail.clues import DATE
from parser.mail.model import SENTINEL, Line, Role
from parser.mail.text import Row, is_quote, next_filled
from parser.mail.vocabulary import DEVICE_SIGNATURE

_SIGNATURE_MARK = "--"  # RFC 3676 has a space after it, which many clients lose
_MOST_LOOKS = 12_000  # for an attribution; more than the longest list that may be pasted has lines
_COST_WITH_A_DATE = 10
_QUOTE_MARGINS = ("quote", "boxed", "cut")


def classify(
    rows: list[Row], *, is_reply: bool = False, is_forward: bool = False, may_indent_quote: bool = False
) -> list[Line]:
    """In a forward, a quote under the header block belongs to the forwarded mail, and so does the text after it."""
    own_mail = next((n for n, row in enumerate(rows) if SENTINEL in row.text and row.margin != "quote"), len(rows))
    # In a reply that shows no quote, what is indented may be the quote.
    may_indent_quote |= is_reply and own_mail == len(rows) and not any(row.margin in _QUOTE_MARGINS for row in rows)
    lines = _Classifier(rows[: own_mail + 1], is_forward, may_indent_quote).run()[:own_mail]
    if own_mail < len(rows):
        # Where line breaks were lost, something typed may be glued to the front of our mail.
        glued, _, rest = rows[own_mail].text.partition(SENTINEL)
        if glued.strip():
            lines.append(Line(glued.rstrip(), "below"))
        lines.append(Line(SENTINEL + rest, "quoted"))
        lines += [Line(row.text, "quoted") for row in rows[own_mail + 1 :]]
    return lines


class _Classifier:
    def __init__(self, rows: list[Row], is_forward: bool, may_indent_quote: bool) -> None:
        self._rows = rows
        self._is_forward = is_forward
        self._may_indent_quote = may_indent_quote
        self._lines: list[Line] = []
        self._unmarked_role: Role = "typed"
        self._is_under_signature_box = False
        self._looks_left = _MOST_LOOKS

    def run(self) -> list[Line]:
        for index, row in enumerate(self._rows):
            if index < len(self._lines):
                continue
            if row.margin in ("quote", "boxed"):
                self._take_quote(row)
            elif not row.text or not self._take_attribution(index):
                self._lines.append(Line(row.text, self._role_of(row), row.wrapped))
        return self._lines

    def _take_quote(self, row: Row) -> None:
        self._lines.append(Line(row.text, "quoted"))
        self._is_under_signature_box = False
        if row.margin == "boxed" or is_between_arrows(row.text):
            self._unmarked_role = "below"

    def _take_attribution(self, index: int) -> bool:
        rows = self._rows
        if self._unmarked_role == "below" or not may_open_attribution(rows[index].text):
            return False
        self._looks_left -= _COST_WITH_A_DATE if DATE.search(rows[index].text[:200]) else 1
        if self._looks_left < 0:  # what cannot be looked into is not taken for typed
            self._unmarked_role = "below"
            return False
        found = attribution_at(rows, index)
        if not found:
            return False
        taken = rows[index : found.end]
        self._lines += [Line(row.text, "below" if found.is_glued else "attribution") for row in taken]
        is_open_ended = found.is_glued or any(row.margin == "cut" for row in taken)
        if is_open_ended or (found.has_fields and self._is_forward) or not is_quote(rows, next_filled(rows, found.end)):
            self._unmarked_role = "below"
        return True

    def _role_of(self, row: Row) -> Role:
        if row.margin == "cut":
            self._unmarked_role = "below"
        elif self._unmarked_role == "typed" and row.text == _SIGNATURE_MARK:
            self._unmarked_role = "signature"
        if self._unmarked_role != "typed":
            return self._unmarked_role
        self._is_under_signature_box |= row.margin == "signature" and bool(row.text)
        # People do type under "Sent from my phone", so that line ends nothing.
        if self._is_under_signature_box or DEVICE_SIGNATURE.match(row.text):
            return "signature"
        return "below" if row.margin == "indented" and self._may_indent_quote else "typed"
