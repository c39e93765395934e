"""Separates a message into what is asked and the text to check."""

from dataclasses import dataclass, replace

from milaan_engine.text.words import count_words
from milaan_web.chat.understanding.listening import (
    PLEASANTRIES,
    TO_CHECK,
    UNSURE,
    Heard,
    Listener,
)
from milaan_web.chat.understanding.naming import GIVEN
from milaan_web.chat.understanding.notes import (
    BREAK,
    MAX_NOTE_CHARACTERS,
    end_of_opening,
    is_talk,
    start_of_closing,
)
from milaan_web.chat.understanding.recogniser import TEXT

# Anything longer is a text, whatever words it holds. A note that covers a text or a file may be.
MAX_REQUEST_WORDS, MAX_NOTE_WORDS = 40, 70
# Anything shorter is too little to check without asking.
MIN_TEXT_WORDS = 7


@dataclass(frozen=True)
class Understood:
    """`asked` may hold one that is UNSURE, but never one that is TEXT."""

    asked: list[Heard]
    text: str = ""


def understand(message: str, listener: Listener) -> Understood:
    if not message:
        return Understood([])
    words = count_words(message[: 4 * MAX_NOTE_CHARACTERS])
    is_short = len(message) <= MAX_NOTE_CHARACTERS
    if is_short and not words:
        return Understood([Heard(message, "help" if "?" in message else UNSURE)])
    may_be_note = words <= MAX_REQUEST_WORDS or (words <= MAX_NOTE_WORDS and is_talk(message))
    if listener.attached and is_short and may_be_note:
        return Understood(_in_note(message, listener))
    note, text = _uncover(message, listener)
    if note and words <= MAX_REQUEST_WORDS and _is_an_aside(text, message):
        return Understood(_beside_an_aside(note, message, listener))
    if note:
        return Understood(_in_note(note, replace(listener, attached=True)), text)
    if not is_short or words > MAX_REQUEST_WORDS:
        return Understood([], message)
    asked = listener.requests_in(message)
    if asked[0].request == "verdict-note" and _may_be_printed(message, listener):
        return Understood([Heard(message, UNSURE, readings=["verdict-note"])])
    if asked[0].request not in (TEXT, UNSURE):
        return Understood(asked)
    pieces = [piece for piece in (message, *BREAK.split(message)) if _is_a_text(piece, listener)]
    if pieces and (message in pieces or not is_talk(pieces[0])):
        return Understood([], message)
    return Understood([replace(asked[0], request=UNSURE)])


def _is_a_text(words: str, listener: Listener) -> bool:
    return count_words(words) >= MIN_TEXT_WORDS and listener.odds(words)[TEXT] >= TO_CHECK


def _may_be_printed(message: str, listener: Listener) -> bool:
    """Books and news have sentences that begin with "Note:" too."""
    label, _, words = message.partition(":")
    return count_words(label) == 1 and _is_a_text(words, listener) and not is_talk(words)


def _is_an_aside(words: str, message: str) -> bool:
    """There is no text to check in "The parents are coming tomorrow. Give me the PDF"."""
    is_set_off = any(mark in message for mark in ':\n"“')
    return not is_set_off and is_talk(words)


def _beside_an_aside(note: str, message: str, listener: Listener) -> list[Heard]:
    asked = listener.requests_in(note)
    if len(asked) > 1:
        return asked
    # Only the user knows whether "check this" meant the other words.
    is_clear = asked[0].request not in (TEXT, "check")
    return [replace(asked[0], words=message, request=asked[0].request if is_clear else UNSURE)]


def _in_note(note: str, listener: Listener) -> list[Heard]:
    """Whatever else a covering note says, what it covers is to be checked."""
    asked = listener.requests_in(note)
    if asked[0].request in (TEXT, "retry", *PLEASANTRIES):
        return [Heard(note, "check")]
    if asked[0].request == UNSURE and asked[0].readings[:1] in ([], ["check"]):
        return [Heard(note, "check")]
    return asked


def _uncover(message: str, listener: Listener) -> tuple[str, str]:
    """The note before or after a text, and the text."""
    given = GIVEN.search(message[:MAX_NOTE_CHARACTERS])
    if given and given.end() == len(message) and listener.hear(message).request == "verdict-note":
        return "", message
    start = end_of_opening(message, listener)
    end = start + start_of_closing(message[start:], listener)
    text = message[start:end].strip()
    words = count_words(text[:MAX_NOTE_CHARACTERS])
    if words < MIN_TEXT_WORDS or (words <= MAX_REQUEST_WORDS and _asks(text, listener)):
        return "", message
    note = f"{message[:start].strip()} {message[end:].strip()}".strip().rstrip(":-–— ")
    # One clause of an essay may sound like a request, while its sentence does not.
    return ("", message) if _is_a_text(note, listener) else (note, text)


def _asks(words: str, listener: Listener) -> bool:
    return listener.odds(words)[TEXT] < 0.5
