"""The order reference, from the declarations: `python -m tests.support.reference > docs/orders.md`."""

from engine.core.order_book import ALWAYS
from engine.rulesets import RULE_SETS, every_order

OPENING = """\
# Orders

<!-- Generated from the declarations: python -m tests.support.reference > docs/orders.md -->

By mail you can [use your own words](players.md). These exact forms always work, and are all that the console takes.
Write one to a line. Capitals are things to fill in, and brackets are optional. Orders run from top to bottom.
The first that fails stops the rest, and those above it stand.

- Leave out `battle N` when your mail answers one about that battle, or only one battle fits. `#N` means the same.
- Letter case, accents, bullets, a full stop, `please` and a courtesy make no difference: `Approved, good game!` works.
  So do `I won`, `I lost` and `we drew`. `2000`, `2,000`, `2.000` and `2000pts` are one number.
- An order in a question, under a condition, or between quotes or « » marks does not run unasked. The confirmation lists
  the lines that were not run, apart from greetings.
- A name may hold any character and needs no quotes. Use "quotes" if a line can be read in two ways. By mail, a slip
  in a name is forgiven if it can be only one thing. Otherwise it gets a suggestion.
- An order shown with `… end` takes the lines below it. If `end` is missing, it stops before your next order.
- Write a date as `2027-04-03`, `3 April`, `Friday` or `tomorrow`. `3/4` is refused, because countries read it
  differently.
- If the body has no order, one in a new mail's Subject counts, and so do those in an attached `.txt` file.
"""
ROLES = {
    "anyone": "Anyone",
    "reader": "Players, referees and followers",
    "player": "Players",
    "combatant": "Battles",
    "referee": "Referees",
}


def sections():
    """Each heading with its orders: the common ones by role, then each rule set's own."""
    common = [order for order in every_order() if all(order in list(rules.orders) for rules in RULE_SETS.values())]
    for role, heading in ROLES.items():
        yield heading, [order for order in common if order.role == role]
    for rules in RULE_SETS.values():
        yield f"In a {rules.name} campaign", [order for order in rules.orders if order not in common]


def entry(order):
    notes = [
        "" if order.phases == ALWAYS else f"Phases: {', '.join(order.phases)}.",
        "For referees." if order.role == "referee" else "",
        "It shows its effect, and waits for `confirm`." if order.drastic else "",
    ]
    example = "" if order.example == order.usage else f"\n```\n{order.example}\n```\n"
    return f"### `{order.usage}`\n\n{' '.join(filter(None, [order.help, *notes]))}\n{example}"


def reference():
    parts = (f"## {heading}\n\n" + "\n".join(map(entry, orders)) for heading, orders in sections() if orders)
    return "\n".join([OPENING, *parts])


if __name__ == "__main__":
    print(reference(), end="")
