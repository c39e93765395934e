"""Reads the example messages, and spells each pattern out in the ways that people type.

A file has sections `[REQUEST LANGUAGE]`, with a pattern a line. `(a|b|)` is a choice, and
`{name}` one from `phrases.txt`. Words are also swapped for those of `synonyms.txt`. A Hindi
pattern may mix the scripts: the features are the same.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from random import Random
from typing import NamedTuple

import regex

from milaan_engine.text.skeletons import folds, romanised
from milaan_web.chat.understanding.features import DENIALS, NAME, plain_words
from milaan_web.chat.understanding.recogniser import TEXT

FOLDER = Path(__file__).parent
NAMES = ("who", "place", "topic", "outlet")
REWORDED = 0.35
_SECTION = regex.compile(r"\[(\S+) (en|hi)\]")
_CHOICE = regex.compile(r"\(([^()]*)\)")
_PHRASE = regex.compile(r"\{([^{}]+)\}")
_DEVANAGARI = regex.compile(r"\p{Devanagari}+")
# An English pattern that begins otherwise is an order, and may follow "could you".
_NO_ORDER = regex.compile(
    r"(wh|how|i\b|is|are|was|were|do(es)?\b|did|ha[sv]|can|[sw]h?ould|will|th|here|my|so\b|no)"
)
# "Karo" as a polite question: "kar sakte ho?"
_HINDI_ORDER = regex.compile(r"(?:(kar|kr|कर) ?(?:o|ो|do|दो|दीजिए|dijiye)?|(?<= )(do|दो|दीजिए))$")
_VERB = regex.compile(
    r"(?:add|apply|cancel|change|clear|create|delete|flag|make|mark|put|record|rename|reset|revert"
    r"|revoke|save|send|set|share|stop|store|undo|use)\b"
)
_HINDI_VERB = regex.compile(
    r" (?:karo|kijiye|jodo|dalo|banao|lagao|करो|कीजिए|करें|जोड़ो|जोड़ें|डालो|डालिए|बनाओ|बनाइए|लगाओ)$"
)
_POLITELY = ("sakte ho", "sakte hain kya", "doge", "सकते हो", "सकते हैं", "देंगे", "दोगे क्या")


class Pattern(NamedTuple):
    label: str
    language: str
    text: str


def _lines(path: Path) -> list[str]:
    return [line for line in path.read_text("utf-8").splitlines() if line and line[0] != "#"]


@cache
def _phrases() -> dict[str, list[str]]:
    pairs = (line.split(" = ") for line in _lines(FOLDER / "phrases.txt"))
    return {name: choices.split("|") for name, choices in pairs}


@cache
def _synonyms() -> tuple[regex.Pattern[str], dict[str, list[str]]]:
    found: dict[str, list[str]] = {}
    for line in _lines(FOLDER / "synonyms.txt"):
        usual, others = (side.split("|") for side in line.split(" = "))
        found |= dict.fromkeys(usual, usual + others)
    return regex.compile(r"(?<![\w'-])\L<usual>(?![\w'-])", usual=list(found)), found


def reworded(message: str, random: Random) -> str:
    usual, synonyms = _synonyms()
    return usual.sub(
        lambda found: random.choice(synonyms[found[0]]) if random.random() < REWORDED else found[0],
        message,
    )


def name_words() -> set[str]:
    """Kavita is a name, although it is also a poem."""
    names = (folds(name) for kind in ("who", "topic", "outlet") for name in _phrases()[kind])
    return {words[0] for words in names if len(words) == 1}


def patterns() -> Iterator[Pattern]:
    for path in sorted((FOLDER / "messages").glob("*.txt")):
        for line in _lines(path):
            if section := _SECTION.fullmatch(line):
                label, language = section.groups()
            else:
                yield Pattern(label, language, line)


def spelt_out(pattern: str, random: Random, *, names: bool = True) -> str:
    def phrase(found: regex.Match[str]) -> str:
        return random.choice(_phrases()[found[1]]) if names or found[1] not in NAMES else ""

    while _CHOICE.search(pattern):
        pattern = _CHOICE.sub(lambda found: random.choice(found[1].split("|")), pattern)
    while _PHRASE.search(pattern):
        pattern = _PHRASE.sub(phrase, pattern)
    return " ".join(pattern.split())


def denied(pattern: Pattern, random: Random) -> str | None:
    """The order with a "don't", if it is a plain one."""
    message = spelt_out(pattern.text, random)
    if "," in message or not DENIALS.isdisjoint(plain_words(message)):
        return None
    if pattern.language == "en":
        is_order = len(message.split()) > 1 and _VERB.match(message)
        return f"{spelt_out('{dont}', random)} {message}" if is_order else None
    verb = _HINDI_VERB.search(message)
    return verb and f"{message[: verb.start()]} {spelt_out('{मत}', random)}{verb[0]}"


def with_manners(pattern: Pattern, random: Random, *, names: bool = True) -> str:
    message, language = spelt_out(pattern.text, random, names=names), pattern.language
    if pattern.label == TEXT:
        return message
    message = reworded(message, random)
    if random.random() < 0.25 and pattern.label != "thanks":
        if language == "en" and not _NO_ORDER.match(message):
            message = f"{spelt_out('{asking-en}', random)} {message}{random.choice(('?', ''))}"
        elif language == "hi" and (order := _HINDI_ORDER.search(message)):
            verb = f"{message[: order.start()]}{order[1] or ''} {random.choice(_POLITELY)}"
            message = f"{random.choice(('', 'kya aap ', 'क्या आप ', 'क्या तुम '))}{verb}?"
    before, after = (
        spelt_out(f"{{{side}-{language}}}", random, names=names) if random.random() < 0.2 else ""
        for side in ("before", "after")
    )
    message = f"{before} {message} {after}".strip()
    if names and random.random() < 0.2:
        return ", ".join(random.sample([message, spelt_out(f"{{aside-{language}}}", random)], 2))
    return message


def in_latin(text: str, random: Random) -> str:
    def typed(word: regex.Match[str]) -> str:
        latin = "".join(map(romanised, folds(word[0])))
        if random.random() < 0.7:
            latin = latin.replace("aa", "a").replace("ee", "i").replace("oo", "u")
        return latin

    return _DEVANAGARI.sub(typed, text)


def with_slips(message: str, random: Random, strangers: Sequence[str]) -> str:
    """`strangers` are words that no example has, as any real message holds a few."""
    if random.random() < 0.5:
        message = message.replace(NAME, " ".join(random.sample(strangers, random.choice((1, 2)))))
    words = message.split() or [""]
    at = random.randrange(len(words))
    if len(word := words[at]) > 4 and random.random() < 0.35:
        cut = random.randrange(1, len(word) - 1)
        middle = random.choice((word[cut + 1], word[cut + 1] + word[cut], word[cut] * 2))
        words[at] = word[:cut] + middle + word[cut + 2 :]
    while len(words) > 2 and random.random() < 0.25:
        words.insert(random.randrange(len(words) + 1), random.choice(strangers))
    return " ".join(words)
