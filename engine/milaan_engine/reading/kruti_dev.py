"""Kruti Dev and DevLys to Unicode.

These fonts draw Devanagari shapes on Latin keys, in the order of the pen: a full consonant may be
a half form plus a stem, ि comes before its cluster and reph after its syllable.
"""

import unicodedata

import regex

# Stand-ins for the two signs that have to move.
_SHORT_I = "\ue000"
_REPH = "\ue001"

_SHAPES = """
    v अ  b इ  m उ  Å ऊ  _ ऋ  , ए  Ã ई
    d क  x ग  ³ ङ  p च  N छ  t ज  > झ  ¥ ञ  V ट  B ठ  M ड  < ढ  r त  n द  u न  i प  Q फ  c ब
    e म  ; य  j र  y ल  G ळ  o व  l स  g ह  Ä घ  Ò भ  Ö झ्
    D क्  [ ख्  X ग्  ? घ्  P च्  T ज्  ÷ झ्  . ण्  R त्  F थ्  / ध्  è ध्  Ë ध्  U न्  I प्  ¶ फ्
    C ब्  H भ्  E म्  ¸ य्  Y ल्  O व्  ' श्  ‘ ष्  ’ ष्  " ष्  “ श्  ” श्  Ü श्  L स्  º ह्
    { क्ष्  = त्र  « त्र्  K ज्ञ  J श्र  | द्य  } द्व  ) द्ध  í द्द  Ì द्द  ä क्त  Ù त्त्  é न्न  ™ न्न्
    à ह्न  á ह्य  â हृ  ã ह्म  Ø क्र  Ý फ्र  æ द्र  ç प्र  Á प्र  ô क्क  ê ट्ट  Í ट्ट  ë ट्ठ  Î ट्ठ
    ì ड्ड  Ï ड्ड  ï ड्ढ  Ô ड्ढ  – दृ  — कृ  Ñ कृ  # रु  : रू  z ्र  ª ्र  î ्य  Ó ्य
    k ा  h ी  q ु  w ू  ` ृ  s े  S ै  W ॅ  ‚ ॉ  a ं  ¡ ँ  % ः  ~ ्  + ़  È ीं  • ऽ  · ऽ
    å ०  ƒ १  „ २  … ३  † ४  ‡ ५  ˆ ६  ‰ ७  Š ८  ‹ ९
    A ।  ] ,  - .  & -  \\ ?  ( ;  ¼ (  ½ )  ¿ {  À }  ¾ =  @ /  ^ ‘  * ’  Þ “  ß ”  ñ ॰  Œ ॰  $ +
""".split()  # noqa: SIM905 - a table reads better than 300 quoted strings
_KEYS = str.maketrans(
    dict(zip(_SHAPES[::2], _SHAPES[1::2], strict=True))
    | {
        "f": _SHORT_I,
        "Z": _REPH,
        "±": _REPH + "ं",
        "Ê": "ी" + _REPH,
        "Ç": _SHORT_I + "ं",
        "¯": _SHORT_I + "ं",
        "Æ": _SHORT_I + _REPH,
        "É": _SHORT_I + _REPH + "ं",
    }
)

# Every repeat is bounded, so that a long run of one key cannot make the rules crawl.
_CLUSTER = "(?:[क-ह]़?्){0,4}[क-ह]़?"
_RULES = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in [
        ("़्", "़्"),
        # A half form and a stem make the full consonant.
        ("्(्र)?ा", r"\1"),
        ("्ॉ", "ॅ"),
        (f"इ(ं?){_REPH}", r"ई\1"),
        (f"{_SHORT_I}([{_REPH}ं]{{0,2}})({_CLUSTER})", r"\2ि\1"),
        (_SHORT_I, "ि"),
        # Marks above and below the line look the same in whatever order they are typed.
        ("([ा-ौँं]{1,4})(़|्र)", r"\2\1"),
        (f"({_CLUSTER}[ा-ौँं]{{0,4}}){_REPH}", r"र्\1"),
        (_REPH, "र्"),
        ("([ँं]{1,2})([ा-ौ]{1,3})", r"\2\1"),
        ("([ँंु-ै़्])\\1+", r"\1"),
        ("ाे", "ो"),
        ("ाै", "ौ"),
        ("ाॅ", "ॉ"),
        ("ॅं", "ँ"),
        ("ॉं", "ाँ"),
        ("अा", "आ"),
        ("अो", "ओ"),
        ("अौ", "औ"),
        ("अॉ", "ऑ"),
        ("एे", "ऐ"),
        # The visarga key serves as the colon too.
        (r"(?<![ऀ-ॏ])ः", ":"),
    ]
]


def to_unicode(keys: str) -> str:
    text = keys.translate(_KEYS)
    for pattern, replacement in _RULES:
        text = pattern.sub(replacement, text)
    return unicodedata.normalize("NFC", text)
