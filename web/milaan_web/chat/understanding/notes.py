"""Finds the note that covers a pasted text. In doubt, words stay in the text."""

from dataclasses import replace
from itertools import takewhile

import regex

from milaan_engine.text.skeletons import folds
from milaan_engine.text.words import count_words
from milaan_web.chat.understanding.listening import TO_ANSWER, TO_CHECK, Listener
from milaan_web.chat.understanding.naming import unusual_words

MAX_NOTE_CHARACTERS = 500
# An essay's last sentences are often plain talk too, so a note must be short or begin a line.
MAX_CLOSING_WORDS, MAX_WORDS_APART = 14, 40
CLOSING_PIECES = 6
# The least share of a text's words that no request has.
UNUSUAL_IN_A_TEXT = 0.25
# The odds that a note needs if it does not point at the text: it may be the text's own clause.
TO_COVER_UNSEEN = 0.9
BREAK = regex.compile(
    r"(?<=:)(?![/\d])\s*|\s*\n\s*|(?<=[.?!।])\s+|\s+[-–—]\s+"
    # A text in quotation marks, and no mere term within a sentence.
    r"|\s+(?=[\"“]\s*(?:[^\s\"”]+\s+){4})"
    r"|(?<=^.{0,12}(?i:check this|check karo|जाँचो))\s+(?=\p{Lu}|\p{Devanagari})"
)
# What a note may ask about its text. An essay may well open with words like those of other
# requests: "Assignment 2", "Why does it matter?"
_OF_A_TEXT = (
    "check", "report", "is-copied", "sources", "compare", "download", "keep", "wire", "only",
    "everywhere", "ugc", "min-words", "ignore-", "verdict-", "share", "cannot", "web",
)  # fmt: skip
# It opens a quotation, or closes one that began before it.
_QUOTED = regex.compile(r'["“]|[^"“”]*["”][^"“”]*$')
_CLAUSE_END = regex.compile(r"(?i),| (?:but|lekin|लेकिन) ")
_POINTERS = set(
    folds("this these it below following above ye yeh ise isko iski यह ये इसे इसको इसकी इस नीचे")
)


def is_talk(words: str) -> bool:
    """Made of the words that people say to the chat, and a name or two."""
    return len(unusual_words(words)) <= max(1, UNUSUAL_IN_A_TEXT * count_words(words))


def _is_note(words: str, listener: Listener) -> bool:
    """Stricter than a request, since the line may be the essay's title."""
    if not is_talk(words) or (unusual_words(words) and _POINTERS.isdisjoint(folds(words))):
        return False
    # Its first clause is enough: "Check this, but do not keep it".
    words = words.strip().rstrip(":")
    clause = _CLAUSE_END.split(words)[0]
    points = not _POINTERS.isdisjoint(folds(clause))
    return _asks_of_a_text(words, listener) or (points and _asks_of_a_text(clause, listener))


def _asks_of_a_text(words: str, listener: Listener) -> bool:
    odds = replace(listener, attached=False).odds(words)
    asked = _OF_A_TEXT if count_words(words) > 1 else ("check", "compare")
    shares = [share for name, share in odds.items() if name.startswith(asked)]
    needed = TO_COVER_UNSEEN if _POINTERS.isdisjoint(folds(words)) else TO_CHECK
    return sum(shares) >= needed and max(shares) >= TO_ANSWER


def end_of_opening(message: str, listener: Listener) -> int:
    """After the last request, or after its line if all of that is talk."""
    start = end = 0
    is_on_its_line = False
    for found in BREAK.finditer(message, endpos=MAX_NOTE_CHARACTERS):
        piece, start = message[start : found.end()], found.end()
        if not is_talk(piece):
            break
        ends_line = "\n" in found[0] or piece.rstrip().endswith(":")
        is_note = _is_note(piece, listener)
        if is_note or (is_on_its_line and ends_line):
            end = start
        if ends_line and end:
            break
        is_on_its_line = is_on_its_line or is_note
    return end


def _may_close(piece: str) -> bool:
    """Talk, or the name under it."""
    return is_talk(piece) or count_words(piece) <= 3


def _most_closing_words(before: str) -> int:
    return MAX_WORDS_APART if before.rstrip(" ").endswith("\n") else MAX_CLOSING_WORDS


def start_of_closing(message: str, listener: Listener) -> int:
    breaks = BREAK.finditer(message, pos=max(0, len(message) - MAX_NOTE_CHARACTERS))
    starts = [found.end() for found in breaks if found.end() < len(message)]
    pieces = list(zip(starts, [*starts[1:], len(message)], strict=False))[::-1]
    closing = takewhile(
        lambda piece: _may_close(message[piece[0] : piece[1]]), pieces[:CLOSING_PIECES]
    )
    notes = [
        start
        for start, end in closing
        if count_words(message[start:]) <= _most_closing_words(message[:start])
        and not _QUOTED.match(message, start)
        and _is_note(message[start:end], listener)
    ]
    return notes[-1] if notes else len(message)
