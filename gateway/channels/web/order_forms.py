"""Options as forms, and a filled form as the text of an order.

A form's field `order` holds the order's first line, with a gap for each other field: {name}, or {name!q} for a name
that may need quotes, or {name: for } for one that may be left out, with the words that lead it in.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from string import Formatter
from typing import get_args

from msgspec.structs import replace

from engine.core.actions import AwardVp, Join, ReportResult
from engine.core.options import Blank, NameKind, Option, Value, spell_name
from engine.core.order_book import Order
from gateway.channels.web.forms import Form

_BLOCK_FIELDS = ("lines", "units")
_MOST_SPELT_OUT = 3
_OPTIONAL = {ReportResult: ("score", " "), Join: ("faction", " playing "), AwardVp: ("reason", " for ")}


@dataclass(frozen=True)
class Choice:
    """An option, with some of its blanks filled."""

    option: Option
    chosen: Mapping[str, Value] = field(default_factory=dict)
    cost: int | None = None
    prefix: str = ""  # such as "as ARMY: "

    @property
    def order(self) -> Order:
        return (self.option.inner or self.option).order

    @property
    def blanks(self) -> list[Blank]:
        return [blank for blank in self.option.blanks if blank.field not in self.chosen]

    @property
    def facts(self) -> dict[str, Value]:
        return {**self.option.fixed, **(self.option.inner.fixed if self.option.inner else {}), **self.chosen}

    @property
    def text(self) -> str:
        """Its first line, to read."""
        return self._line(self.option, {blank.field: "…" for blank in self.blanks}, is_to_fill=False)

    @property
    def template(self) -> str:
        gaps = {blank.field: f"{{{blank.field}{'!q' if _is_name(blank) else ''}}}" for blank in self.blanks}
        optional = "{{{}:{}}}".format(*_OPTIONAL[self.order.action]) if self.order.action in _OPTIONAL else ""
        return _escaped(self.prefix) + self._line(self.option, gaps, is_to_fill=True) + optional

    @property
    def limits(self) -> dict[str, dict[str, object]]:
        """What fits each blank, for the script that narrows a form's fields to its chosen option."""
        return {
            f"the-{blank.field}": {"values": [*map(str, blank.values)]}
            if blank.values
            else {"min": str(blank.least), "max": str(blank.most), "value": str(blank.example)}
            for blank in self.blanks
            if blank.values or blank.least is not None
        }

    def _line(self, option: Option, gaps: Mapping[str, str], *, is_to_fill: bool) -> str:
        words = {name: _escaped(spell_name(str(one))) if is_to_fill else one for name, one in self.facts.items()}
        line = option.pattern.partition("\n")[0].format_map({**words, **gaps})
        return line + (self._line(option.inner, gaps, is_to_fill=is_to_fill) if option.inner else "")


@dataclass(frozen=True)
class OrderForm:
    """Choices of one order that have the same blanks. Each of its own blanks takes all that any of theirs would."""

    choices: list[Choice]

    @property
    def order(self) -> Order:
        return self.choices[0].order

    @property
    def blanks(self) -> list[Blank]:
        return [_widest(same) for same in zip(*(choice.blanks for choice in self.choices), strict=True)]

    @property
    def optional_field(self) -> str | None:
        return _OPTIONAL[self.order.action][0] if self.order.action in _OPTIONAL else None


def choices_of(option: Option, prefix: str = "", most: int | None = None) -> Iterator[Choice]:
    """One for each value of its list of values, unless it has none or more than `most`."""
    blank = next((blank for blank in option.blanks if blank.values and blank.field not in _BLOCK_FIELDS), None)
    if blank is None or (most is not None and len(blank.values) > most):
        yield Choice(option, prefix=prefix)
        return
    for place, value in enumerate(blank.values):
        yield Choice(option, {blank.field: value}, blank.costs[place] if blank.costs else None, prefix)


def forms_of(options: Iterable[Option], prefix: str = "") -> list[OrderForm]:
    """A battle's few results or sides are spelt out as whole choices, since "I won" reads better than a list."""
    groups: dict[object, list[Choice]] = {}
    for option in options:
        is_spelt_out = option.battle is not None and len(option.blanks) == 1
        for choice in choices_of(option, prefix, _MOST_SPELT_OUT if is_spelt_out else 0):
            shape = [(blank.field, blank.kind) for blank in choice.blanks]
            own_list = option.battle if any(blank.kind == "units" for blank in choice.blanks) else None
            groups.setdefault((option.order.action, choice.order.action, own_list, *shape), []).append(choice)
    return [OrderForm(_merged(choices)) for choices in groups.values()]


def _merged(choices: list[Choice]) -> list[Choice]:
    """Two options may differ only in their blanks' ranges, as a smaller and a larger battle do."""
    alike: dict[str, list[Choice]] = {}
    for choice in choices:
        alike.setdefault(choice.template, []).append(choice)
    merged = []
    for first, *others in alike.values():
        if others:
            option = first.option
            first = Choice(
                Option(option.order, option.pattern, option.fixed, tuple(OrderForm([first, *others]).blanks)),
                prefix=first.prefix,
            )
        merged.append(first)
    return merged


def _widest(blanks: tuple[Blank, ...]) -> Blank:
    if len(blanks) == 1:
        return blanks[0]
    labels = {value: label for one in blanks for value, label in zip(one.values, one.labels, strict=False)}
    values = tuple(dict.fromkeys(value for blank in blanks for value in blank.values))
    return replace(
        blanks[0],
        values=values,
        labels=tuple(labels[value] for value in values) if labels else (),
        costs=(),
        least=min((blank.least for blank in blanks if blank.least is not None), default=None),
        most=max((blank.most for blank in blanks if blank.most is not None), default=None),
    )


def order_in(form: Form) -> tuple[str, str | None]:
    """Its first line, and its block if it has one. Raises ValueError if `order` is not as we write it."""
    line = ""
    for words, name, lead_in, conversion in Formatter().parse(form.get("order")):
        values = [" ".join(value.split()) for value in form.all(f"the-{name}") if value] if name else []
        value = ", ".join(spell_name(one.replace('"', "'")) if conversion else one for one in values)
        line += words + (f"{lead_in}{value}" if value else "")
    return line.strip(), "\n".join(form.all("block")).strip() if "block" in form.fields else None


def _is_name(blank: Blank) -> bool:
    return blank.kind in get_args(NameKind)


def _escaped(text: str) -> str:
    return text.replace("{", "{{").replace("}", "}}")
