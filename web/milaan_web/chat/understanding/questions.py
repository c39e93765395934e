"""Tells a question by its form. Whatever the recogniser makes of one, it changes nothing."""

import regex

from milaan_engine.text.skeletons import folds

_OPENS_A_QUESTION = regex.compile(
    r"(?:(?:so|and|but|ok|okay|also|now|then|hi|sir) )*"
    r"(?:wh(?:at|y|o|ich|ere|en|ose)(?:'?s)?|how|was|were|does|did|has|should|shall|suppose"
    # In romanised Hindi, "is" is "this" and "are" is "oh".
    r"|(?:is|are)(?!.* (?:baa?r|k[aeio]|mei?n|pe|se|hai|wal[aei]|ka?ro?"
    r"|(?<!(?:to|for|by|from) )me)\b)"
    r"|if|(?:do|have) (?:you|i|we)"
    r"|(?:can|could|will|would) (?!you\b|u\b|we\b|i (?:get|have)\b)\S+)\b"
)
_ASKING = set(folds("kyu kyun kyon kaise kaun agar क्यों कैसे कौन अगर यदि"))
_WHETHER = set(folds("kya क्या"))
# "Could you ignore the quotations?" is a question in form alone. "Hata doge to…" supposes.
_POLITE = regex.compile(
    r"\b(?:(?:can|could|will|would) (?:you|u|we)|can i (?:get|have)|sa?kte|sakoge|doge|denge"
    r"|karoge|karenge|सकते|सकेंगे|दोगे|देंगे|करोगे|करेंगे)\b(?! (?:toh?|तो)\b)"
)


def is_question(message: str) -> bool:
    words = folds(message)
    plain = " ".join(words)
    if _OPENS_A_QUESTION.match(plain) or not _ASKING.isdisjoint(words):
        return True
    return ("?" in message or not _WHETHER.isdisjoint(words)) and not _POLITE.search(plain)
