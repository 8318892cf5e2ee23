"""The words that show that a line is not a plain order: questions, conditions, negations and small talk."""

import re

from parser.english.courtesies import without_courtesy

_IN_QUOTES = re.compile(r'"[^"]*"|“[^“”]*”')
# Lower case only, but for shouting, so that a name such as "Castle If Only" is none.
_CONDITION = re.compile(
    r"[ (](?:if|unless|provided|assuming|as long as|when|once|IF|UNLESS) \S|[,.] ?(?i:if|unless|but)\b"
    r"|[ (](?:maybe|perhaps|I think|or not)\b"
)
_CLAUSE = re.compile(
    r"[ (](?:if|unless|provided|as long as) (?:(?:I|we|you|he|she|they|it|there|that|this)\b|possible|allowed|not\b)"
)
_QUESTION_MARKS = ("?", "？", "❓", "❔", "🤔")

DOUBT = re.compile(
    r"(?i)[?？❓❔🤔❌❎👎🚫]|n['’]t\b|\b(?:if|unless|but|or|not|no|never|except|only|when|once|after|until|later|wait"
    r"|provided|assuming|pending|subject to|as long as|maybe|perhaps|probably|possibly|might|think|guess|suppose"
    r"|however|actually|kidding|joking|jk|dont|cant|according|apparently|says|claims?)\b|battle ?#?\d|#\d"
)
"""In a remark behind an order."""

NEGATED = re.compile(
    r"(?i)(?:i |we )?(?:do not|don['’]?t|did not|didn['’]?t|won['’]t|will not|can['’]?t|cannot|can not|never|not"
    r"|(?:i['’]m|am) not) (.+)"
)
ROUNDABOUT = re.compile(
    r"(?i)(?:(?:can|could|would|will|should|shall|may|do) (?:you|i|we)(?: please| just)?|let['’]?s|maybe|perhaps"
    r"|(?:i|we)(?:['’]ll| will| shall|['’]d| would| might| may)?(?: (?:like|want|wish|need) to| be)?|otherwise,?"
    r"|(?:if|unless|when|once|on|as) [^,]{1,60},(?: then)?|on \w+day|(?:battle |#)\d+[:,]?) (.+)"
)
"""What comes before an order that is talked about rather than given."""

NEARLY_AN_ORDER = re.compile(
    r"(?i)(?:(?:i )?(?:agreed?|accept(?:ed)?|concede|disagree|disapprove)"
    r"|(?:result: )?(?:draw|win|won|loss|lost))[.!]*$"
    r"|(?:i|we) (?:won|lost|drew) (?:against|vs|to|with|but|by|last|yesterday|today|tonight)\b|reporting an? "
)
SMALL_TALK = re.compile(
    r"(?i)(?:roster|report|casualties) (?:is |are )?(?:attached|below|to follow)|follow (?:up|me)$|end$|please$"
    r"|(?:more|mode|movie|role|aware|joint|destroy|resigned|described|states|store|storm|sorry)\b"
    r"|copy that\b|move on\b[,.!]|join (?:us|me|in|the fun)\b(?! as )|campaign (?:question|rules|update|news)\W*$"
    r"|disputed (?!battle\b|the re)[a-z]|dispute resolution\b|team (?:photo|talk|news)\b"
    r"|close (?:game|one|call|run|thing|match|fight|battle|finish|enough|shave|result)\b"
    r"|(?:close|open) (?:to|for|but|on|at) |set (?:up|off|out|aside)\b|hand (?:it|them|that|this|over)\b"
)
PROSE = re.compile(
    r"\w+ (?:\d+ says|is|are|was|were|looks?|seems?|sounds?|went|has|had|of (?:the|my|a)|time|so far|goes)\b"
)
"""A line whose first word is the subject of a sentence, as in "Losses were heavy"."""

SENTENCE_BREAK = re.compile(r"[,.!;] ?| [-–—] | and (?:then )?")


def is_question(text: str) -> bool:
    return without_courtesy(text).rstrip("!.) ").endswith(_QUESTION_MARKS)


def has_condition(text: str) -> bool:
    return _CONDITION.search(_IN_QUOTES.sub('""', text)) is not None


def has_clause(text: str) -> bool:
    """A condition so plain that it is no part of a name that is being made up."""
    return _CLAUSE.search(_IN_QUOTES.sub('""', text)) is not None
