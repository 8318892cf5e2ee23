"""The fields of a campaign's form. Those of its rules come from the rule set's own types."""

from collections.abc import Iterator
from typing import get_args

from msgspec import Struct, inspect
from msgspec.structs import fields

from engine.core.setup import ForumFormat, KeyPath
from engine.rulesets import RULE_SETS
from gateway.setup.fields import Field

REFEREES = Field(("referees",), "addresses", is_required=True)
COMMON_FIELDS = [
    Field(("name",), is_required=True),
    Field(("slug",), is_required=True),
    Field(("description",), "lines"),
    REFEREES,
    Field(("open",), "switch", False),
    Field(("contact",), "lines"),
    Field(("show_names",), "switch", False),
    Field(("timezone",), default="UTC", is_required=True),
    Field(("starts",), "day"),
    Field(("ends",), "day"),
    Field(("theme",), "choice", "scifi", ("scifi", "parchment")),
    Field(("forum",), "choice", None, ("", *get_args(ForumFormat))),
]


def rule_fields(rules: str) -> list[Field]:
    settings = next(field for field in fields(RULE_SETS[rules].setup_type) if field.name == "settings")
    return list(_leaves(settings.type(), ("settings",)))


def _leaves(defaults: Struct, path: KeyPath) -> Iterator[Field]:
    for field in fields(defaults):
        default, here = getattr(defaults, field.name), (*path, field.name)
        match inspect.type_info(field.type):
            case inspect.StructType():
                yield from _leaves(default, here)
            case inspect.BoolType():
                yield Field(here, "switch", default)
            case inspect.LiteralType(values=values):
                yield Field(here, "choice", default, tuple(map(str, values)))
            case inspect.DictType(value_type=inspect.StrType()):
                yield Field(here, "names", default)
            case inspect.DictType():
                yield Field(here, "counts", default)
            case _:
                yield Field(here, "number", default)


def mission_fields(index: int) -> list[Field]:
    return [
        Field(("missions", index, "name"), is_required=True),
        Field(("missions", index, "text"), "lines"),
        Field(("missions", index, "min_points"), "number"),
        Field(("missions", index, "max_points"), "number"),
    ]
