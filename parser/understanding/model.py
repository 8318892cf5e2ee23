"""What a message comes to. It stands apart from the interpreter, which is slow to load and which exact orders skip."""

from dataclasses import dataclass, field
from typing import Literal

from parser.readings import IgnoredLine

Audience = Literal["referee", "opponent", "sender", "nobody in particular"]


@dataclass(frozen=True)
class Words:
    text: str
    audience: Audience
    may_reveal_orders: bool


@dataclass(frozen=True)
class Understanding:
    choices: list[list[str]] = field(default_factory=list)
    """Each way to read the message, as its orders. The likeliest is first."""
    fallback: list[str] = field(default_factory=list)  # with the exact orders read as sentences too, if that is clear
    is_exact: bool = False  # the one choice is just what the grammar made of it
    is_doubtful: bool = False
    choice: int | None = None  # the answer to our question: 0 is no, and 1 is yes
    is_retracted: bool = False  # it had orders, and then took them back
    words: Words | None = None
    ignored_lines: list[IgnoredLine] = field(default_factory=list)  # those of the script's that are still unread
    is_courtesy: bool = False  # it says thanks, and nothing else
    asks_to_join: bool = False
    names_campaign: bool = False
