"""Opposites, which word vectors link as readily as synonyms. The table is model-written."""

import regex

from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem
from milaan_engine.text.word_lists import folded

_PAIRS = """
सफल कामयाब पास उत्तीर्ण succeed success successful pass | विफल नाकाम फ़ेल fail failure
आसान सरल easy simple | कठिन मुश्किल जटिल hard difficult tough
अच्छा ठीक बढ़िया बेहतर good well fine better | बुरा खराब बदतर बीमार bad poor worse ill sick
सही सच सत्य ठीक उचित right true correct | गलत झूठ wrong false
बड़ा big large | छोटा small little
ज़्यादा अधिक बहुत many much more | कम थोड़ा few less little
खुश प्रसन्न सुखी संतुष्ट happy glad | दुखी उदास नाराज़ sad angry upset
दूर far | पास निकट नज़दीक करीब near close
सस्ता cheap | महँगा expensive costly
याद remember remembered | भूल forget forgot forgotten
जीत win won | हार lose lost
जीवित ज़िंदा बच alive survive live | मृत मर मौत dead die died
खुला चालू जारी open continue | बंद रुक रोक closed shut stop
उपस्थित मौजूद हाज़िर present | नदारद गायब absent missing
सुरक्षित safe | खतरनाक खतरा dangerous danger
पसंद प्यार like love | नफ़रत hate
मान स्वीकार मंज़ूर सहमत accept agree admit | खारिज ठुकरा reject oppose
अनुमति इजाज़त allow permit | रोक प्रतिबंध पाबंदी ban forbid forbidden prohibit
समर्थन support | विरोध खिलाफ oppose against
बढ़ increase rise | घट decrease fall
अमीर धनी rich | गरीब poor
नया new young | पुराना बूढ़ा old
साफ़ स्वच्छ clean | गंदा dirty
मज़बूत strong | कमज़ोर weak
तेज़ जल्दी fast early quick | धीमा धीरे देर slow late
समान बराबर same similar equal | अलग भिन्न different
बोल speak talk | चुप मौन silent quiet
सो sleep asleep | जाग awake
भरा full | खाली empty
पूरा complete | अधूरा partial
दोषी guilty | निर्दोष बेगुनाह innocent
आम common | दुर्लभ rare
"""
_PREFIXES = tuple(folded("अ अन ना बे गैर नि un in im il ir dis non") | {"निर्", "निष्"})

_NEGATIVE_SHAPE = regex.compile(
    r"^(?:अ[सनवपयशम]...|ना...|बे...|गैर|नि[रष]्|un(?!der|i[tov])|dis|non|ill.|irr)"
    r"|^i[nm](?!port).+(?:ble|ent|ant|ate|ive|ect|ure)$|(?:less|हीन|रहित)$"
)


def _table() -> set[tuple[str, str]]:
    pairs = set()
    for line in _PAIRS.strip().splitlines():
        left, right = ([stem(fold(word)) for word in half.split()] for half in line.split("|"))
        pairs |= {(one, other) for one in left for other in right}
    return pairs


_TABLE = _table()


def are_opposites(one: str, other: str) -> bool:
    """Of two stems."""
    return any(
        (x, y) in _TABLE or (len(y) > 2 and x.endswith(y) and x.removesuffix(y) in _PREFIXES)
        for x, y in ((one, other), (other, one))
    )


def looks_negative(word: str) -> bool:
    """Whether a word has the shape of a negated one: असंभव, unable, careless."""
    return bool(_NEGATIVE_SHAPE.search(word))
