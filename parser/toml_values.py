"""Checks a parsed file against a Struct, going on past each wrong value with the likeliest right one."""

from contextlib import suppress
from functools import cache
from types import NoneType, UnionType
from typing import Annotated, Any, Union, get_args, get_origin

import msgspec
from msgspec import Struct, inspect

from engine.core.setup import KeyPath
from parser.toml_wording import choices_of, closest, missing_key, suggest, wrong_value

UNREAD = "\ufdd0"
"""Begins the text of a value whose mistake has been told already. Unicode keeps this character for such uses."""
MOST_PROBLEMS = 200


class Salvage:
    """`table` is the nearest to the file that fits. `lost` has the places where nothing like a value could be kept."""

    def __init__(self, table: dict[str, Any], into: type) -> None:
        self.problems: list[tuple[KeyPath, str]] = []
        self.lost: set[KeyPath] = set()
        self._top_keys = list(_fields(into))
        self._wrong = 0
        self.table: dict[str, Any] = self._fit(table, into, ())

    def _tell(self, path: KeyPath, problem: str) -> None:
        self._wrong += 1
        if not any(path[:length] in self.lost for length in range(len(path) + 1)):
            self.problems.append((path, problem))

    def _fit(self, value: Any, annotation: Any, path: KeyPath) -> Any:
        if isinstance(value, str) and value.startswith(UNREAD):
            self._wrong += 1
            return self._guess(value.removeprefix(UNREAD) or None, annotation, path)
        if len(self.problems) >= MOST_PROBLEMS:
            return value
        wrong_before = self._wrong
        value = self._fit_parts(value, annotation, path)
        try:
            msgspec.convert(value, annotation)
        except msgspec.ValidationError as error:
            if self._wrong > wrong_before:
                return value
            if error.__cause__ is not None:  # a __post_init__ has put it in its own words
                self._tell(path, str(error))
                return value
            heading = ".".join(step for step in path if isinstance(step, str))
            self._tell(path, wrong_value(str(error), value, choices_of(annotation), heading))
            return self._guess(value, annotation, path)
        return value

    def _fit_parts(self, value: Any, annotation: Any, path: KeyPath) -> Any:
        members = _members(annotation)
        structs = [member for member in members if isinstance(member, type) and issubclass(member, Struct)]
        origin, arguments = get_origin(members[0]), get_args(members[0])
        if isinstance(value, dict) and structs:
            struct = self._tagged(value, structs, path)
            return self._fit_struct(value, struct, path) if struct else value
        if isinstance(value, dict) and origin is dict:
            keys = {self._fit(key, arguments[0], path): key for key in value}
            return {fit: self._fit(value[key], arguments[1], (*path, key)) for fit, key in keys.items()}
        if isinstance(value, list) and (origin is list or (origin is tuple and arguments[-1] is ...)):
            return [self._fit(item, arguments[0], (*path, index)) for index, item in enumerate(value)]
        if isinstance(value, list) and origin is tuple and len(value) == len(arguments):
            return [self._fit(item, arguments[index], (*path, index)) for index, item in enumerate(value)]
        return value

    def _tagged(self, value: dict[str, Any], structs: list[type[Struct]], path: KeyPath) -> type[Struct] | None:
        key = structs[0].__struct_config__.tag_field
        if key is None:
            return structs[0]
        by_tag = {str(struct.__struct_config__.tag): struct for struct in structs}
        if key not in value:
            self._tell((*path, key), missing_key(key, list(by_tag), at_top=False))
        elif str(value[key]) not in by_tag:
            self._tell((*path, key), wrong_value("", value[key], list(by_tag), key))
        return by_tag.get(str(value.get(key)))

    def _fit_struct(self, value: dict[str, Any], struct: type[Struct], path: KeyPath) -> dict[str, Any]:
        fields = _fields(struct)
        fitted = {}
        for key, item in value.items():
            if key in fields:
                fitted[key] = self._fit(item, fields[key].type, (*path, key))
            elif key == struct.__struct_config__.tag_field:
                fitted[key] = item
            elif key in self._top_keys:
                self._tell((*path, key), "This key belongs at the top. Move it above the first [heading].")
                self.lost.add((key,))
            elif len(self.problems) < MOST_PROBLEMS:
                self._tell((*path, key), f"There is no such key. {suggest(key, list(fields))}")
                if (meant := closest(key, fields)) and meant not in value:
                    fitted[meant] = self._guess(item, fields[meant].type, (*path, meant))
        for key, field in fields.items():
            if field.required and key not in fitted:
                self._tell((*path, key), missing_key(key, choices_of(field.type), at_top=not path))
                fitted[key] = self._guess(None, field.type, (*path, key))
        return fitted

    def _guess(self, value: Any, annotation: Any, path: KeyPath) -> Any:
        """What was probably meant: 100 for "100", ["Ford"] for "Ford". Failing that, any value that fits."""
        if value is not None:
            for guess in (value, [value], closest(str(value), choices_of(annotation)) or str(value)):
                with suppress(msgspec.ValidationError):
                    return msgspec.to_builtins(msgspec.convert(guess, annotation, strict=False))
        self.lost.add(path)
        return _stand_in(inspect.type_info(annotation))


@cache
def _fields(struct: type[Struct]) -> dict[str, msgspec.structs.FieldInfo]:
    return {field.encode_name: field for field in msgspec.structs.fields(struct)}


def _members(annotation: Any) -> list[Any]:
    if get_origin(annotation) is Annotated:
        return _members(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [member for argument in get_args(annotation) for member in _members(argument) if member is not NoneType]
    return [annotation]


def _stand_in(expected: inspect.Type) -> Any:
    match expected:
        case inspect.StrType():
            return UNREAD
        case inspect.IntType(ge=least) | inspect.FloatType(ge=least):
            return 1 if least is None else least
        case inspect.BoolType():
            return False
        case inspect.LiteralType():
            return expected.values[0]
        case inspect.CollectionType():
            return [_stand_in(expected.item_type)] * (expected.min_length or 0)
        case inspect.DictType():
            return {}
        case inspect.StructType():
            return {field.encode_name: _stand_in(field.type) for field in expected.fields if field.required}
    return None
