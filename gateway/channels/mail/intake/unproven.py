"""What an unproven mail may cause: exactly one mail, since its sender's address may be a victim's."""

from msgspec.structs import replace

from engine.core.orders.requests import Confirm, Digest, PostBattle, ShowMap, UseCampaign
from engine.rulesets import every_order
from parser.orders.model import Script, Statement

# The answer to a question goes only to the address that asked, so asking needs no proof.
_NEEDS_NO_PROOF = {Confirm, *(order.action for order in every_order() if order.question)}
_SENT_APART = (Digest, PostBattle, ShowMap)


def without_repeats(script: Script) -> Script:
    """Asking twice in one campaign would only make the answer longer."""
    kept: dict[tuple[str, str], Statement] = {}
    campaign = ""
    for statement in script.statements:
        kept.setdefault((campaign, repr(statement.action or statement.text)), statement)
        campaign = repr(statement.action) if isinstance(statement.action, UseCampaign) else campaign
    return replace(script, statements=list(kept.values()))


def is_answered_in_one_confirmation(script: Script) -> bool:
    actions = [statement.action for statement in script.statements if statement.action]
    return all(type(action) in _NEEDS_NO_PROOF and not isinstance(action, _SENT_APART) for action in actions)


def lone_request(script: Script) -> Script | None:
    """The script without its greetings, if it asks for one map, digest or post and nothing else."""
    *above, last = [statement.action for statement in script.statements] or [None]
    is_lone = isinstance(last, _SENT_APART) and all(isinstance(action, UseCampaign) for action in above)
    return Script(script.source, script.statements) if is_lone and not script.skipped else None
