"""The words that deny something: plainly, as नहीं does, or in their own way, as इनकार does."""

import regex

from milaan_engine.facts.sides import Side
from milaan_engine.languages import LANGUAGES
from milaan_engine.text.stems import stem
from milaan_engine.text.word_lists import folded

NEGATORS = folded(" ".join(language.negators for language in LANGUAGES))
# नहीं माना is इनकार किया.
IMPLICIT = frozenset(
    map(
        stem,
        folded("""
        बिना बगैर इनकार इंकार मना खंडन खारिज नकार असफल विफल नाकाम असमर्थ अभाव कमी वंचित रोक बंद
        प्रतिबंध बचना परहेज़ गैर केवल सिर्फ़ बजाय बाकी शायद without fail refuse deny denied decline
        unable lack hardly barely scarcely rarely seldom little few only stop prevent avoid
        unless until yet instead rather non doubt prohibit ban against oppose खिलाफ विरोध
        नदारद गायब लापता ठप absent missing
        """),
    )
)
# Translators also reach for these where the other language has a negator.
IMPLICIT_IN_TRANSLATION = IMPLICIT | frozenset(
    map(
        stem,
        folded("""
        छोड़ना खाली वर्जित निषेध मुक्त मुफ़्त मात्र महज़ कम मुश्किल खत्म समाप्त चूक टालना
        भूलना अज्ञात अनदेखी नज़रअंदाज़ नो नॉट too miss skip ignore neglect omit exclude free empty
        dead die died death lose lost forget forgot forgotten cease end quit away off out
        short less far still same remain keep kept broke alone sole mere lest otherwise else
        except beyond impossible hard difficult poor wrong reject resist refrain withhold barred
        """),
    )
)
# Set phrases in which the negator, marked *, denies nothing. They are spelt as folds.
_EMPTY = regex.compile(
    r"\* (?:केवल|सिर्फ|only|just|merely|doubt|matter|wonder|less|fewer|\d)"
    r"|\b(?:इतना ही|यही|या|क्यो|or|why|if) \*"
    r"|\b(\S+) \* \1\b"  # कोई न कोई
    r"|\* जाने (?:क्य|कित|कब|कहा|कैस|कौन)"
    r"|\bभी \* (?:बीत|गुजर)"  # महीना भी नहीं बीता
    r"|\bजब तक .*\*"
)
# Turns of phrase that another language tells without a negator.
_IDIOM = regex.compile(
    r"\b(?:सिवा|सिवाय|अलावा|अतिरिक्त|छोडकर|ताकि|चाहे)\b.*\*|\bकि कही .*\*"
    r"|\b(?:शक|संदेह|ठिकाना|से कम|दूर) \*"
    r"|\*.* (?:until|till|but|except|without|short of)\b"
    r"|\* (?:wait|help|question|choice|sooner|other)\b"
)
_CONTRAST = folded("बल्कि अपितु वरन")
_COMMAND = regex.compile(r"(ो|ना|िए|इए|ओ|े|कर|जा)$")
_AFTER_VOTE = folded("को के से में ने मिले पड़े डाले")


def negators(side: Side) -> list[int]:
    return [at for at, word in enumerate(side.folds) if word in NEGATORS or word.endswith("n't")]


def is_idiom(side: Side, at: int) -> bool:
    return bool(_IDIOM.search(_around(side, at, range(len(side.words)), ahead=8)))


def denies(side: Side, at: int) -> bool:
    word, clause = side.folds[at], side.clause_of(at)
    is_last = at == clause[-1]
    if word == "मत":
        # It is also "opinion" and "vote".
        verb = side.fold(at - 1 if is_last else at + 1)
        return bool(_COMMAND.search(verb)) and verb not in _AFTER_VOTE
    if word in ("न", "ना") and is_last:
        return False
    if is_last and side.fold(at + 1) in _CONTRAST:
        return False
    if side.fold(at + 1) == "तो" and at == clause.start:
        return False
    if side.fold(at - 1) == "ही" and (is_last or side.fold(clause.stop) in _CONTRAST):
        return False
    return not _EMPTY.search(_around(side, at, clause, ahead=2))


def _around(side: Side, at: int, within: range, ahead: int) -> str:
    near = range(max(within.start, at - 10), min(within.stop, at + 1 + ahead))
    return " ".join("*" if i == at else side.folds[i] for i in near)
