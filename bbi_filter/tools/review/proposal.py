"""An action as a change to `bbi.toml`, with what must hold before it is saved."""

from collections.abc import Sequence
from dataclasses import dataclass

from bbi_filter.tools.editing import Change

_MOST_NAMED = 2


@dataclass(frozen=True)
class Proposal:
    change: Change
    done: str
    """What the author is told once it is saved."""
    futile: str = ""
    """Why it is refused if the index stays as it was. Without this, it is saved all the same."""
    printed: Sequence[str] = ()
    """The entries that must be in the index afterwards, or have their heir there."""


def combined(plans: Sequence[Proposal]) -> Proposal:
    """Several as one step, which one undo takes back."""
    if len(plans) == 1:
        return plans[0]
    futile = plans[0].futile if plans and all(plan.futile for plan in plans) else ""
    done = ". ".join(plan.done for plan in plans[:_MOST_NAMED])
    done += f". Saved {len(plans)} such steps in all" * (len(plans) > _MOST_NAMED)
    printed = [name for plan in plans for name in plan.printed]
    return Proposal(together([plan.change for plan in plans]), done, futile, printed)


def together(changes: Sequence[Change]) -> Change:
    return Change(
        [decision for each in changes for decision in each.made],
        [decision for each in changes for decision in each.withdrawn],
        {key: value for each in changes for key, value in each.settings.items()},
        {name: person for each in changes for name, person in each.cast.items()},
    )
