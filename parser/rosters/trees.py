"""BattleScribe's roster tree, as XML or as New Recruit's JSON."""

import io
import re
from collections.abc import Iterator
from typing import Any
from xml.sax import ContentHandler, InputSource, SAXException
from xml.sax.xmlreader import AttributesImpl

import msgspec
from defusedxml import DefusedXmlException, sax
from msgspec import Struct

from engine.core.units import Unit
from parser.rosters.counts import count_in_front
from parser.rosters.model import LONGEST_NAME, ArmyList, ListBudget, ListLimits, UnreadableList, tidy_unit

_POINTS = re.compile(r"\s*(?:pts?|points?|point\(s\))\.?\s*", re.IGNORECASE)
_KEPT_ATTRIBUTES = ("name", "value", "number", "primary", "type")
_BRANCHES = {"force": "forces", "selection": "selections", "cost": "costs", "category": "categories"}
_DEAREST = 10**9
_MOST_MODELS = 1000
_LONGEST_TAG = 512 * 1024


class Node(Struct):
    """The roster, a force, a selection, a cost or a category. Rules and profiles are never loaded."""

    name: str = ""
    type: str = ""
    value: float = 0
    number: float = 1
    primary: bool = False
    forces: list["Node"] = []
    selections: list["Node"] = []
    costs: list["Node"] = []
    categories: list["Node"] = []


class _JsonFile(Node):
    roster: Node | None = None


class _XmlHandler(ContentHandler):
    """Gathers parser events into the shape of the JSON format."""

    def __init__(self, limits: ListLimits) -> None:
        super().__init__()
        self.limits = limits
        self.open: list[dict[str, Any]] = [{}]

    def startElement(self, name: str, attributes: AttributesImpl) -> None:
        tag = name.rpartition(":")[2]
        if len(self.open) == 1 and tag != "roster":
            raise UnreadableList("not_a_roster")
        if len(self.open) > self.limits.depth:
            raise UnreadableList("too_deep")
        node = self.open[-1]
        if tag in _BRANCHES:
            child = {key: attributes[key][: 2 * LONGEST_NAME] for key in _KEPT_ATTRIBUTES if attributes.get(key)}
            node.setdefault(_BRANCHES[tag], []).append(child)
            node = child
        elif tag != "roster" and tag not in _BRANCHES.values():
            node = {}
        self.open.append(node)

    def endElement(self, name: str) -> None:
        self.open.pop()

    def roster(self) -> Node:
        return msgspec.convert(self.open[0], Node, strict=False)


def read_xml(data: bytes, budget: ListBudget) -> ArmyList:
    _refuse_crowded(data, b"<=", budget)
    limits = budget.limits
    if any(
        data.find(b"<", start, start + _LONGEST_TAG) < 0 for start in range(0, len(data) - _LONGEST_TAG, _LONGEST_TAG)
    ):
        raise UnreadableList("too_long")
    handler = _XmlHandler(limits)
    source = InputSource()
    source.setByteStream(io.BytesIO(data))
    source.setEncoding("utf-8")  # whatever the file declares, it has been decoded
    try:
        # SAX leaves namespaces alone. Expanding a long one for every tag would be a bomb of its own.
        sax.parse(source, handler, forbid_dtd=True)
        return _army(handler.roster(), limits)
    except DefusedXmlException as error:
        is_page = data[:14].lower() == b"<!doctype html"
        raise UnreadableList("not_a_roster" if is_page else "entities") from error
    except (SAXException, msgspec.ValidationError) as error:
        raise UnreadableList("damaged") from error


def read_json(data: bytes, budget: ListBudget) -> ArmyList:
    _refuse_crowded(data, b",{", budget)
    try:
        file = msgspec.json.decode(data, type=_JsonFile, strict=False)
    except RecursionError as error:
        raise UnreadableList("too_deep") from error
    except msgspec.ValidationError as error:
        raise UnreadableList("not_a_roster") from error
    except (msgspec.DecodeError, UnicodeError) as error:
        raise UnreadableList("damaged") from error
    if not file.roster and not file.forces:
        raise UnreadableList("not_a_roster")
    return _army(file.roster or file, budget.limits)


def _refuse_crowded(data: bytes, marks: bytes, budget: ListBudget) -> None:
    """Parsing costs memory for each part, however small, so they are counted by their punctuation first."""
    budget.spend("tree_parts", sum(data.count(mark) for mark in marks))


def _army(roster: Node, limits: ListLimits) -> ArmyList:
    forces = _descendants(roster, "forces", limits.depth)
    units = (_unit(selection, limits) for force in forces for selection in force.selections)
    return ArmyList([unit for unit in units if unit.points], round(_own_points(roster)) or None)


def _unit(selection: Node, limits: ListLimits) -> Unit:
    parts = list(_descendants(selection, "selections", limits.depth))
    # A cost already covers the selection's `number`.
    points = round(sum(_own_points(node) for node in (selection, *parts)))
    category = next((category.name for category in selection.categories if category.primary), "")
    wargear = (f"{part.number:g}x {part.name}" if part.number > 1 else part.name for part in parts)
    return tidy_unit(selection.name, category, points, wargear, _models(selection) or None)


def _models(selection: Node) -> int:
    """One may stand for several, as "10 Scrappers" does. What a model holds, such as its mount, is part of it."""
    if selection.type != "model":
        return sum(map(_models, selection.selections))
    number = round(selection.number) if 0 <= selection.number < _MOST_MODELS else 0
    return number * (count_in_front(selection.name)[0] or 1)


def _descendants(node: Node, branch: str, depth_left: int) -> Iterator[Node]:
    if depth_left < 0:
        raise UnreadableList("too_deep")
    for child in getattr(node, branch):
        yield child
        yield from _descendants(child, branch, depth_left - 1)


def _own_points(node: Node) -> float:
    points = sum(cost.value for cost in node.costs if _POINTS.fullmatch(cost.name))
    if not abs(points) < _DEAREST:  # also true of NaN
        raise UnreadableList("damaged")
    return points
