"""Function words, which carry grammar rather than content. Negations are content."""

from milaan_engine.text.folds import fold

_HINDI = """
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
_ENGLISH = """
a an the and or but if so as of to in on at by for with from into onto about than then that this
these those there here it its it's is are was were be been being am has have had having do does
did will would shall should can could may might must i me my we us our you your he him his she
her they them their who whom whose which what when where while also too such some any just
"""

HINDI = frozenset(map(fold, _HINDI.split()))
ENGLISH = frozenset(_ENGLISH.split())
_ALL = HINDI | ENGLISH


def is_stop_word(folded: str) -> bool:
    return folded in _ALL
