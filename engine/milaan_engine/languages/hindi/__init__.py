"""Hindi."""

import re
from pathlib import Path

from milaan_engine.languages.hindi import romanised
from milaan_engine.languages.hindi.folds import FOLDS
from milaan_engine.languages.hindi.numbers import NUMBERS
from milaan_engine.languages.language import Language

_FOLDER = Path(__file__).parent

_STOP_WORDS = """
का के की को ने से में पर पे तक लिए द्वारा वाला वाले वाली और या व एवं तथा अथवा कि तो भी ही
है हैं हूँ हो था थे थी थीं हुआ हुए हुई होता होते होती होना होने होगा होगी होंगे होकर
रहा रहे रही गया गए गई जाता जाते जाती जा जाना जाने जाए जाएगा जाएगी सकता सकते सकती
कर करना करने करता करते करती करके किया किए करें दिया दिए दी लिया ली चुका चुके चुकी
यह वह ये वे वो इस उस इन उन इसे उसे इन्हें उन्हें इसका इसके इसकी उसका उसके उसकी इनका इनके इनकी
उनका उनके उनकी इसने उसने इन्होंने उन्होंने इसमें उसमें इनमें उनमें इससे उससे इनसे उनसे इसको उसको
उनको इसी उसी यही वही जो जिस जिन जिसे जिन्हें जिसका जिसके जिसकी जिनका जिनके जिनकी जिसमें जिनमें
जिससे जिसने मैं मैंने मुझे मेरा मेरे मेरी हम हमने हमें हमारा हमारे हमारी तुम आप अपना अपने अपनी
एक कोई किसी कुछ ऐसा ऐसे ऐसी जैसा जैसे जैसी लेकिन परंतु किंतु मगर बल्कि क्योंकि इसलिए अगर यदि
जब तब अब यहाँ वहाँ जहाँ फिर साथ
"""
_ABBREVIATIONS = """
डॉ डा प्रो श्री श्रीमती सुश्री कु पं स्व रु रू सं पृ क्र मो मि किमी कि.मी ई.पू उदा लि प्रा इं
ए बी सी डी एफ जी एच आई जे के एल एम एन ओ पी क्यू आर एस टी यू वी डब्ल्यू एक्स वाई जेड
"""

# The noun and verb endings that Ramanathan and Rao (2003) strip, as they look once folded.
_ENDING = re.compile(
    r"(?<=..)(?:(?:ा|ाइ|ि|इ)(?:या|यो|ए|ई|ओ)"
    r"|ा?(?:ऊंग|एंग|एग|ओग|ूंग|ेंग|ेग|ोग)[ाीे]"
    r"|ा?[तन](?:ा|ी|े|ाए|ाओ)|ा?कर|ु[एओ]|[ाीेोूुिएईओ])$"
)
_SOUNDS = str.maketrans("कखगघङचछजझञटठडढणतथदधनपफबभमरलळवशषसंृऋ", "kkggnccjjnttddnttddnppbbnrllvsssnrr")


def is_devanagari(folded: str) -> bool:
    return "\u0900" <= folded[:1] <= "\u097f"


def _stem(folded: str) -> str:
    return _ENDING.sub("", folded, count=1)


def _sounds(folded: str) -> str:
    return folded.replace("ज्ञ", "ग").translate(_SOUNDS)


HINDI = Language(
    code="hi",
    number=1,
    in_script=is_devanagari,
    stem=_stem,
    sounds=_sounds,
    folds=FOLDS,
    stop_words=_STOP_WORDS,
    negators=f"नहीं न ना मत {romanised.NEGATORS}",
    numbers=NUMBERS,
    agreeing={"की": "का", "के": "का", "थी": "था", "थे": "था"},
    abbreviations=_ABBREVIATIONS,
    closing_words=romanised.CLOSING_WORDS,
    speech_tag=r"(?:\S+ ){0,3}?\S*ने (?:\S+ ){0,2}?(?:पूछा|कहा)\s?[।|.]|कहकर|कहते",
    form_labels="""
        नाम कक्षा वर्ग अनुक्रमांक क्रमांक रोल नंबर नं संख्या दिनांक तारीख तिथि विषय विद्यालय स्कूल कॉलेज
        महाविद्यालय विश्वविद्यालय शिक्षक शिक्षिका अध्यापक अध्यापिका छात्र छात्रा विद्यार्थी सत्र विभाग
        शीर्षक प्रस्तुतकर्ता मोबाइल सेक्शन पता वर्ष
    """,
    life_events="जन्म जन्मे जन्मी पैदा निधन देहांत देहावसान स्वर्गवास मृत्यु",
    stock_phrases=(_FOLDER / "formulas.txt", _FOLDER / "sayings.txt"),
    synonyms=_FOLDER / "synonyms.txt",
)
