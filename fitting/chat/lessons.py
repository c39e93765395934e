"""What the recogniser is fitted on: example messages, and sentences that ask for nothing."""

from collections import Counter
from collections.abc import Sequence, Set
from random import Random
from typing import NamedTuple

import regex

from fitting.chat.examples import Pattern, denied, in_latin, with_manners, with_slips
from milaan_engine.text.skeletons import folds
from milaan_web.chat.understanding.recogniser import TEXT

# A pattern gives more messages the more choices it has, within these limits.
LEAST_SPELLINGS, MOST_SPELLINGS = 20, 60
LEAST_MESSAGES = 500
# The shortest are typed most often, and have the fewest features to be known by.
SHORT_TIMES = 2
TEXT_SPELLINGS = 300
# These differ from their opposites by one word, which takes more examples to learn.
OPPOSED, OPPOSED_TIMES = ("ignore-q", "ignore-r", "count-q", "count-r", "exclude-s", "restore-s"), 3
STRANGERS = 30_000
# How often a file comes with a request: mostly with these, and seldom with the rest.
WITH_FILES = {
    "check",
    "keep",
    "wire",
    "class",
    "class-new",
    "class-add",
    "class-template",
    "one-thesis",
}
# With a "don't", these ask for nothing. Those with an opposite have its examples instead.
DENIABLE = {
    "keep", "share", "wire", "ugc", "reset", "undo", "delete", "class-new", "class-from-these",
    "class-rename", "verdict-fine", "verdict-plagiarism", "verdict-discuss", "examples",
    "class-open", "class-close", "one-thesis", "web",
}  # fmt: skip
DENIED = 0.4
DRILLS = 4
_PLAIN_ORDER = regex.compile(r"\{(?:drop|count)\}|[^,]*\{(?:हटाओ|गिनो|गिनना|निकालना)\}\)?$")
# How many end in a full stop.
STOPPED_TEXTS, STOPPED_REQUESTS = 0.8, 0.2


class Lesson(NamedTuple):
    message: str
    attached: bool
    label: str


def lessons(
    patterns: Sequence[Pattern], texts: Sequence[str], ordinary: Set[str], random: Random
) -> list[Lesson]:
    words: dict[str, list[str]] = {"en": [], "hi": []}
    for text in texts:
        words["en" if text.isascii() else "hi"] += text.replace("?", "").split()
    strangers = {
        language: [
            word for word in random.sample(found, STRANGERS) if ordinary.isdisjoint(folds(word))
        ]
        for language, found in words.items()
    }
    found = [(text, TEXT) for text in texts]
    sizes = Counter(pattern.label for pattern in patterns for _ in range(spellings(pattern)))
    for pattern in patterns:
        share = max(1, LEAST_MESSAGES / sizes[pattern.label])
        for _ in range(round(share * spellings(pattern))):
            message = with_slips(with_manners(pattern, random), random, strangers[pattern.language])
            found.append((message, pattern.label))
            if pattern.label in DENIABLE and random.random() < DENIED:
                found += [(one, "leave") for one in [denied(pattern, random)] if one]
    return [_typed(message, label, random) for message, label in found]


def plain_orders(patterns: Sequence[Pattern]) -> list[Pattern]:
    """The many ways to say "leave out" and "count", or "remove the filter" would outweigh them."""
    return [pattern for pattern in patterns if _PLAIN_ORDER.match(pattern.text)] * DRILLS


def spellings(pattern: Pattern) -> int:
    choices = pattern.text.count("|") + 4 * pattern.text.count("{")
    if pattern.label == TEXT and "{" in pattern.text:
        return TEXT_SPELLINGS
    times = OPPOSED_TIMES if pattern.label.startswith(OPPOSED) and "{" in pattern.text else 1
    times *= SHORT_TIMES if pattern.label != TEXT and pattern.text.count(" ") < 3 else 1
    return times * min(MOST_SPELLINGS, LEAST_SPELLINGS + 3 * choices)


def _typed(message: str, label: str, random: Random) -> Lesson:
    if random.random() < 0.3:
        message = in_latin(message, random)
    # People leave the mark off a question, and put one after a request.
    if label != TEXT and random.random() < (0.4 if message.endswith("?") else 0.12):
        message = message.rstrip("?") if message.endswith("?") else f"{message}?"
    if not message.endswith(("?", "!", '"')):
        has_stop = random.random() < (STOPPED_TEXTS if label == TEXT else STOPPED_REQUESTS)
        message = message.rstrip(" .।") + "." * has_stop
    return Lesson(message, random.random() < (0.6 if label in WITH_FILES else 0.08), label)
