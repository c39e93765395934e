"""Tells a request from a text to check."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from milaan_web.chat.naming import (
    ideas_beside_names,
    name_key,
    name_keys,
    named_in,
    without_given_name,
)
from milaan_web.chat.vocabulary import Cue, folds, vocabulary

# Anything longer is a text, whatever words it holds.
MAX_REQUEST_WORDS = 30
MAX_REQUEST_CHARACTERS = 400
# Anything shorter is too little to check without asking.
MIN_TEXT_WORDS = 10
# Shares of a message's content words that are foreign to the chat: at most so many in a request,
# and more than so many in a text. In between, Milaan asks.
STRANGE_IN_A_REQUEST = 0.4
STRANGE_IN_A_SHORT_CLEAR_REQUEST = 0.5
STRANGE_IN_A_TEXT = 0.6


@dataclass(frozen=True)
class Recognition:
    """When `kind` is "unsure", `request` is the best guess, if there is one."""

    kind: Literal["request", "text", "unsure"]
    request: str | None = None


def recognise(
    message: str, collections: Iterable[str] = (), documents: Iterable[str] = ()
) -> Recognition:
    """`collections` and `documents` are the names that the message may use."""
    if len(message) > MAX_REQUEST_CHARACTERS:
        return Recognition("text")
    if _names_a_new_class(message):
        return Recognition("request", "class")
    words = folds(message)
    if len(words) > MAX_REQUEST_WORDS:
        return Recognition("text")
    if not words:
        return Recognition("request", "help") if "?" in message else Recognition("unsure")

    collection = name_keys(named_in(message, collections) or "")
    document = set().union(*map(name_keys, documents))
    meanings = [_meaning(word, collection, document) for word in words]
    ideas = set().union(*filter(None, meanings))
    strange = meanings.count(None) / max(1, len(meanings) - meanings.count(set()))
    cue = vocabulary().best_cue(ideas)

    is_long = len(words) >= MIN_TEXT_WORDS
    if is_long and strange > STRANGE_IN_A_TEXT and not message.rstrip().endswith("?"):
        return Recognition("text")
    if cue is None:
        return Recognition("unsure")
    limit = STRANGE_IN_A_REQUEST if is_long or cue.weight == 1 else STRANGE_IN_A_SHORT_CLEAR_REQUEST
    if strange > limit or _is_refusal(cue, ideas):
        return Recognition("unsure", cue.request)
    return Recognition("request", cue.request)


def _names_a_new_class(message: str) -> bool:
    """The name is the teacher's own, and may hold any words."""
    rest = without_given_name(message)
    is_naming = rest != message and "new" in ideas_beside_names(message)
    return is_naming and recognise(rest) == Recognition("request", "class")


def _meaning(word: str, collection: set[str], document: set[str]) -> set[str] | None:
    if name_key(word) in collection:
        return {"collection"}
    ideas = vocabulary().ideas(word)
    return set() if ideas is None and name_key(word) in document else ideas


def _is_refusal(cue: Cue, ideas: set[str]) -> bool:
    """Nothing is added for "don't add this" or for "how do I add this"."""
    return cue.request in ("keep", "examples") and bool(ideas & {"not", "ignore", "how", "why"})


def split_lead(message: str) -> tuple[str, str]:
    """Separates an opening "check this:" or "compare these two" from the text after it."""
    for separator in (":", "\n"):
        lead, _, rest = message.partition(separator)
        if len(folds(rest[:MAX_REQUEST_CHARACTERS])) >= MIN_TEXT_WORDS and _is_lead(lead):
            return lead, rest.strip()
    return "", message


def _is_lead(line: str) -> bool:
    """Stricter than a request, since the line may be the essay's title."""
    if recognise(line) not in (Recognition("request", "check"), Recognition("request", "compare")):
        return False
    meanings = [vocabulary().ideas(word) for word in folds(line)]
    return None not in meanings and any(ideas and "this" in ideas for ideas in meanings)
