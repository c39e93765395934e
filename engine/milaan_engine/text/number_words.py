"""Hindi and English number words, by fold."""

from milaan_engine.text.folds import fold
from milaan_engine.text.word_lists import numbered

_HINDI = numbered("""
शून्य एक दो तीन चार पाँच/पाच छह/छः/छै/छे सात आठ नौ
दस ग्यारह/ग्यारा बारह तेरह चौदह पंद्रह/पंदरह सोलह सत्रह/सतरह/सत्तरह अठारह/अट्ठारह/अठ्ठारह उन्नीस/उन्निस
बीस इक्कीस/इक्किस बाईस/बाइस तेईस/तेइस चौबीस/चौबिस पच्चीस/पचीस छब्बीस सत्ताईस/सत्ताइस/सताइस
अट्ठाईस/अट्ठाइस/अठ्ठाईस/अठाईस/अठाइस उनतीस/उन्तीस/उनत्तीस
तीस इकतीस/इकत्तीस बत्तीस तैंतीस/तेंतीस/तैतीस चौंतीस/चौतीस पैंतीस/पैतीस छत्तीस सैंतीस/सैतीस अड़तीस
उनतालीस/उन्तालीस/उनचालीस
चालीस/चालिस इकतालीस/इकतालिस बयालीस/बियालीस तैंतालीस/तिरालीस/तेतालीस चौवालीस/चवालीस/चौंवालीस
पैंतालीस/पैंतालिस छियालीस/छयालीस सैंतालीस अड़तालीस/अड़तालिस उनचास/उन्चास/उनन्चास
पचास/पच्चास इक्यावन/इकावन बावन तिरपन/तिरेपन/तरेपन चौवन/चौअन पचपन छप्पन सत्तावन/सतावन
अट्ठावन/अठावन/अठ्ठावन उनसठ/उन्सठ
साठ इकसठ बासठ तिरसठ/तिरेसठ/तरेसठ चौंसठ/चौसठ पैंसठ/पैसठ छियासठ/छासठ सड़सठ/सरसठ अड़सठ/अठसठ उनहत्तर/उन्हत्तर
सत्तर इकहत्तर बहत्तर तिहत्तर चौहत्तर पचहत्तर/पिचहत्तर/पछत्तर छिहत्तर/छियत्तर सतहत्तर/सतत्तर
अठहत्तर/अठत्तर उन्यासी/उनासी/उन्नासी
अस्सी इक्यासी बयासी/बियासी तिरासी चौरासी पचासी/पिचासी/पच्चासी छियासी सत्तासी/सतासी
अट्ठासी/अठासी/अठ्ठासी नवासी
नब्बे इक्यानवे/इक्यानबे बानवे/बानबे/बयानवे तिरानवे/तिरानबे चौरानवे/चौरानबे
पचानवे/पचानबे/पंचानवे/पंचानबे/पिचानवे छियानवे/छियानबे सत्तानवे/सत्तानबे/सतानवे
अट्ठानवे/अट्ठानबे/अठानवे/अठानबे निन्यानवे/निन्यानबे/निन्यानब्बे
""")
_ENGLISH = numbered("""
zero one two three four five six seven eight nine ten
eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen
""")
_ENGLISH_ORDINALS = numbered(
    """first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
    start=1,
)
_HINDI_ORDINALS = numbered(
    """पहला/पहली/प्रथम दूसरा/दूसरी/दूसरे/द्वितीय तीसरा/तीसरी/तीसरे/तृतीय चौथा/चौथी/चौथे/चतुर्थ
    पंचम छठा/छठी/छठे/छठवीं""",
    start=1,
) | {
    fold(word + ending): value
    for word, value in _HINDI.items()
    for ending in ("वाँ", "वीं", "वें")
    if value >= 5
}


def _by_fold(values: dict[str, float]) -> dict[str, float]:
    return {fold(word): value for words, value in values.items() for word in words.split()}


TENS = {
    word: 10 * position
    for word, position in numbered(
        "twenty thirty forty fifty sixty seventy eighty ninety", 2
    ).items()
}
ORDINALS = _HINDI_ORDINALS | _ENGLISH_ORDINALS
VALUES: dict[str, float] = {
    **ORDINALS,
    **_HINDI,
    **_ENGLISH,
    **TENS,
    **_by_fold({"डेढ़": 1.5, "ढाई अढ़ाई": 2.5, "आधा आधी आधे half": 0.5}),
}
# These shift the number after them: साढ़े तीन is 3.5, and सवा लाख is 1.25 lakh.
SHIFTS = _by_fold({"सवा": 0.25, "साढ़े": 0.5, "पौने": -0.25})
SCALES = _by_fold(
    {
        "दर्जन dozen": 12,
        "सौ hundred": 100,
        "हज़ार thousand": 1e3,
        "लाख lakh lac": 1e5,
        "मिलियन मिलयन million": 1e6,
        "करोड़ crore": 1e7,
        "बिलियन billion": 1e9,
        "खरब": 1e11,
        "ट्रिलियन trillion": 1e12,
    }
)
# These are scales only after a number: अरब सागर, lakhs of people.
BOUND_SCALES = SCALES | _by_fold({"lakhs lacs": 1e5, "mn": 1e6, "crores cr": 1e7, "अरब bn": 1e9})
# Not दिन or day: एक दिन is mostly "once".
UNITS = numbered("""
सेकंड/seconds मिनट/minute/minutes घंटा/घंटे/घंटों/hour/hours दिनों/days हफ़्ता/हफ़्ते/सप्ताह/week/weeks
महीना/महीने/माह/month/months साल/वर्ष/year/years बजे रुपया/रुपये/rupee/rupees डॉलर/dollar/dollars
प्रतिशत/फ़ीसदी/percent किलो/किलोग्राम/kg/kilograms पाउंड/pounds टन/tonnes लीटर/litres
किलोमीटर/किमी/km/kilometre/kilometres मीटर/metre/metres/meters मील/mile/miles फ़ुट/फ़ीट/feet
""")
