"""Wording the answer to a form, for the page that follows it."""

import re

from gateway.channels.web.submissions import Answer, Submission
from gateway.orders.conversation import Response
from gateway.orders.request import Requester
from gateway.orders.transaction import GameTransaction
from gateway.rendering import render, tidy, view_for
from gateway.storage import holds, people

_TEMPLATES = {"confirmation": "web/outcome.txt", "question": "web/query.txt"}
_ADDRESS = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]{1,64}@[\w-]+(?:\.[\w-]+)+")


def answer_of(transaction: GameTransaction, requester: Requester, response: Response, sent: Submission) -> Answer:
    message, receipt = response.message, response.receipt
    if message is None:
        return (
            Answer("done", transaction.app.wording.phrase("web/remarks", "on_its_way", {}))
            if receipt
            else Answer("nothing")
        )
    app, connection = transaction.app, transaction.connection
    view = (
        view_for(app, connection, message.campaign, requester.person)
        | message.facts
        | {"key": None, "is_on_site": True}
    )
    if message.kind in _TEMPLATES:
        notes = [app.wording.phrase("answers", one.kind, view | one.facts) for one in message.postscripts]
        text = tidy(app.wording.render(_TEMPLATES[message.kind], view | {"notes": notes}))
    else:
        text = render(app, connection, message, requester.person).body
    text = _without_others_addresses(transaction, requester, sent, text)
    hold = next(
        (one for one in holds.find(connection, person=requester.person) if one.id == message.context.hold), None
    )
    choices = 1 + len(hold.content.others) if hold and isinstance(hold.content, holds.HeldActions) else 1
    if receipt and receipt.failed:
        return Answer("refused", text, hold.id if hold else None, choices)
    if hold and not (receipt and receipt.lines and all(line.outcome == "done" for line in receipt.lines)):
        return Answer("asked", text, hold.id, choices)
    is_done = bool(receipt.lines) if receipt else response.summary == "passed on"
    return Answer("done" if is_done else "nothing", text, hold.id if hold else None, choices)


def _without_others_addresses(transaction: GameTransaction, requester: Requester, sent: Submission, text: str) -> str:
    """An opponent or a referee is told them by mail. A page is more easily seen by others, and shows none (C66)."""
    app = transaction.app
    own = {identity.handle for identity in people.identities_of(transaction.connection, requester.person)}
    known = {*own, app.settings.address, *_ADDRESS.findall(f"{sent.text}\n{sent.block}".lower())}
    withheld = app.wording.phrase("web/remarks", "address_withheld", {})
    return _ADDRESS.sub(lambda found: found[0] if found[0].lower() in known else withheld, text)
