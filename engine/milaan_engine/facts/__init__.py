"""Facts that differ between two sentences that otherwise say the same."""

from collections.abc import Callable, Sequence

from milaan_engine.facts.names import name_changed
from milaan_engine.facts.negation import negation_changed
from milaan_engine.facts.numbers import number_changed
from milaan_engine.facts.roles import roles_changed
from milaan_engine.facts.sides import Side, sides
from milaan_engine.results import Change, Link

_TESTS: dict[Change, Callable[[Side, Side], bool]] = {
    "number": number_changed,
    "negation": negation_changed,
    "roles": roles_changed,
    "name": name_changed,
}


def changed_facts(a: str, b: str, links: Sequence[Link]) -> list[Change]:
    """Swapping the sentences, and the ends of the links, changes nothing."""
    if a == b:
        return []
    first, second = sides(a, b, links)
    return [change for change, changed in _TESTS.items() if changed(first, second)]
