"""What the recogniser is fitted on: example messages, and sentences that ask for nothing."""

from collections import Counter, defaultdict
from collections.abc import Sequence, Set
from itertools import islice
from math import log
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex

from fitting.chat.examples import Pattern, denied, in_latin, name_words, with_manners, with_slips
from fitting.data import records, rewordings, translations
from milaan_engine.text.sentences import split_sentences
from milaan_web.chat.understanding.features import NAME
from milaan_web.chat.understanding.recogniser import TEXT
from milaan_web.chat.understanding.spelling import folds

# A pattern gives more messages the more choices it has, within these limits.
LEAST_SPELLINGS, MOST_SPELLINGS = 14, 80
LEAST_MESSAGES = 500
# These differ from their opposites by one word, which takes more examples to learn.
OPPOSED, OPPOSED_TIMES = ("ignore-q", "ignore-r", "count-q", "count-r", "exclude-s", "restore-s"), 3
SENTENCES_A_SET = 3000
STRANGERS = 30_000
LEAST_TEXT_WORDS, MOST_TEXT_WORDS = 4, 40
# How often a file comes with a request: mostly with these, and seldom with the rest.
WITH_FILES = {"check", "keep", "wire", "class", "class-new", "class-add", "class-template"}
# With a "don't", these ask for nothing. Those with an opposite have its examples instead.
DENIABLE = {
    "keep", "share", "wire", "ugc", "reset", "undo", "delete", "class-new", "class-from-these",
    "class-rename", "verdict-fine", "verdict-plagiarism", "verdict-discuss", "examples",
}  # fmt: skip
DENIED = 0.4
MOST_LEANING = 3.0
DRILLS = 4
_PLAIN_ORDER = regex.compile(r"\{(?:drop|count)\}|[^,]*\{(?:हटाओ|गिनो)\}\)?$")
_TALK = regex.compile(r"(?i)\?|\b(?:you|your|me|it|this|that|please)\b")
_LIKE_A_REQUEST = regex.compile(
    r"\b(?:report|source|check|cop[yi]|compar|share|count|quot|refer|student|class|result|word)"
    r"|रिपोर्ट|स्रोत|जा[ँं]च|नकल|तुलना|संग्रह|उद्ध|संदर्भ|छात्र|परिणाम|प्रतिशत|निर्णय|हटा|चाहिए|समाचार"
)


class Lesson(NamedTuple):
    message: str
    attached: bool
    label: str


def sentences(data: Path, random: Random) -> list[str]:
    def of_corpus(name: str, characters: int) -> list[str]:
        texts = (row["text"][:characters] for row in islice(records(data / name), 4000))
        return [text[start:end] for text in texts for start, end in split_sentences(text)[:-1]]

    pairs = translations(data)
    corpora = (
        of_corpus("corpora/wikipedia-hi.jsonl.xz", 1500),
        of_corpus("corpora/books-en.jsonl.xz", 5000),
    )
    sets = [
        *corpora,
        *(list(filter(_LIKE_A_REQUEST.search, corpus)) for corpus in corpora),
        [row["a"] for row in records(data / "pairs/stsb-en-train.jsonl")],
        # Small talk is nearer to a request than to anything that is sent to be checked.
        [row[side] for row in pairs if not _TALK.search(row["en"]) for side in ("hi", "en")],
        [line for block in rewordings() for line in block],
    ]
    chosen = []
    for one in sets:
        fitting = [s for s in one if LEAST_TEXT_WORDS <= len(s.split()) <= MOST_TEXT_WORDS]
        chosen += random.sample(fitting, min(SENTENCES_A_SET, len(fitting)))
    return chosen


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
    sizes = Counter(pattern.label for pattern in patterns for _ in range(_spellings(pattern)))
    for pattern in patterns:
        share = max(1, LEAST_MESSAGES / sizes[pattern.label])
        for _ in range(round(share * _spellings(pattern))):
            message = with_slips(with_manners(pattern, random), random, strangers[pattern.language])
            found.append((message, pattern.label))
            if pattern.label in DENIABLE and random.random() < DENIED:
                found += [(one, "leave") for one in [denied(pattern, random)] if one]
    return [_typed(message, label, random) for message, label in found]


def plain_orders(patterns: Sequence[Pattern]) -> list[Pattern]:
    """The many ways to say "leave out" and "count", or "remove the filter" would outweigh them."""
    return [pattern for pattern in patterns if _PLAIN_ORDER.match(pattern.text)] * DRILLS


def _spellings(pattern: Pattern) -> int:
    choices = pattern.text.count("|") + 4 * pattern.text.count("{")
    if pattern.text.startswith("{aside"):
        return LEAST_MESSAGES
    times = OPPOSED_TIMES if pattern.label.startswith(OPPOSED) and "{" in pattern.text else 1
    return times * min(MOST_SPELLINGS, LEAST_SPELLINGS + 3 * choices)


def _typed(message: str, label: str, random: Random) -> Lesson:
    if random.random() < 0.3:
        message = in_latin(message, random)
    # People leave the mark off a question, and put one after a request.
    if label != TEXT and random.random() < (0.4 if message.endswith("?") else 0.12):
        message = message.rstrip("?") if message.endswith("?") else f"{message}?"
    return Lesson(message, random.random() < (0.6 if label in WITH_FILES else 0.08), label)


def leanings(patterns: Sequence[Pattern], random: Random) -> dict[str, float]:
    """For each word of the requests but names, the log odds that a message with it is Hindi."""
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    names = {NAME, *name_words()}
    for pattern in (one for one in patterns if one.label != TEXT or "aside" in one.text):
        for _ in range(_spellings(pattern)):
            message = with_manners(pattern, random, names=False)
            for word in {*folds(message)} - names:
                counts[word][pattern.language] += 1
    found = {}
    for word, count in counts.items():
        leaning = log((count["hi"] + 1) / (count["en"] + 1))
        # Hindi speakers borrow any English word, so one of those says little.
        found[word] = max(-MOST_LEANING / 2, min(MOST_LEANING, leaning))
    return found
