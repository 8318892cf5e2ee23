"""A form over a TOML file. It keeps all that was typed, and puts each mistake beside its field."""

import re
from collections.abc import Iterable
from typing import Any

from starlette.requests import Request

from gateway.channels.web.forms import Form
from gateway.setup.fields import Field, Unreadable
from gateway.setup.session import say
from gateway.toml_edits.file import TomlFile
from parser.toml_files import Mistake


class FileForm:
    def __init__(self, request: Request, file: TomlFile, fields: Iterable[Field], **facts: Any) -> None:
        """`facts` are for the wording of its labels."""
        self._request, self.facts, self.file = request, facts, file
        self.fields = {field.name: field for field in fields}
        self.typed = {name: self._in_file(field) for name, field in self.fields.items()}
        self.errors: dict[str, str] = {}
        self.other_mistakes: list[Mistake] = []  # in parts of the file that have no field here

    def _in_file(self, field: Field) -> str:
        return field.show(self.file.get(field.path))

    def take(self, form: Form) -> None:
        self.typed = {name: form.get(name) for name in self.fields}

    def read(self, name: str) -> Any:
        """None if it is empty, or cannot be read."""
        try:
            return self.fields[name].read(self.typed[name])
        except Unreadable as unreadable:
            self.refuse(name, unreadable.args[0], typed=unreadable.args[1])
            return None

    def is_changed(self, name: str) -> bool:
        return self.typed[name] != self._in_file(self.fields[name])

    def write(self, names: Iterable[str], mistakes: Iterable[Mistake] = ()) -> None:
        """Into the open file, which is not yet saved.

        What was left as it was shown is left as it was written, unless it is among the file's `mistakes`.
        """
        mistaken = {field.name for mistake in mistakes if (field := self._field_of(mistake))}
        for name in names:
            is_new = self.is_changed(name) or name in mistaken
            value = self.read(name) if is_new or not self.typed[name] else None
            if is_new and name not in self.errors:
                self.file.set(self.fields[name].path, value)

    def refuse(self, name: str, note: str, /, **facts: Any) -> None:
        self.errors.setdefault(name, say(self._request, note, **facts))

    def place(self, mistakes: Iterable[Mistake]) -> None:
        for mistake in mistakes:
            if field := self._field_of(mistake):
                self.errors.setdefault(field.name, self._with_labels(mistake.problem))
            else:
                self.other_mistakes.append(mistake)

    def _field_of(self, mistake: Mistake) -> Field | None:
        return next((field for field in self.fields.values() if mistake.path[: len(field.path)] == field.path), None)

    def _with_labels(self, problem: str) -> str:
        """A file's reader names other keys, which this page calls by their labels."""
        names = {str(field.path[-1]): name for name, field in self.fields.items()}

        def label(key: re.Match[str]) -> str:
            return f"“{self.label(names[key[0]])}”" if key[0] in names else key[0]

        problem = re.sub(r'(?<!")\b(?:\w+_\w+|(?<=after )starts)\b', label, problem)
        return problem[0].upper() + problem[1:]

    def label(self, name: str) -> str:
        return self._words(name).partition("\n")[0]

    def hint(self, name: str) -> str:
        return self._words(name).partition("\n")[2]

    def _words(self, name: str) -> str:
        return str(self._request.app.state.wording.phrase("setup/fields", self.fields[name].block, self.facts))
