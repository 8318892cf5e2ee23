"""What the engine has to say, before it is put into words."""

from typing import Any, ClassVar

from msgspec import UNSET, Struct


class Facts(Struct, frozen=True, tag_field="kind"):
    """Each subclass gives its tag, which names its template or block. Its fields are that template's variables.

    Tags and fields are stored, and clubs' templates use them, so neither may be renamed. A field that is UNSET is left
    out of both.
    """

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)

    @property
    def facts(self) -> dict[str, Any]:
        return {name: value for name in self.__struct_fields__ if (value := getattr(self, name)) is not UNSET}


class Reply(Facts, frozen=True):
    """What the sender of an order alone is told: a block of `answers.txt`. It is never stored."""

    private: ClassVar[bool] = True


class Reason(Facts, frozen=True):
    """Why an order was not carried out: a block of `refusals.txt`."""
