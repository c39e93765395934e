"""English number words."""

from milaan_engine.languages.language import NumberWords

NUMBERS = NumberWords(
    cardinals="""zero one two three four five six seven eight nine ten
    eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen""",
    ordinals="""first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth
    thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth""",
    tens="twenty thirty forty fifty sixty seventy eighty ninety",
    fractions={"half": 0.5},
    scales={
        "dozen": 12, "hundred": 100, "thousand": 1e3, "lakh lac": 1e5, "million": 1e6,
        "crore": 1e7, "billion": 1e9, "trillion": 1e12,
    },
    # "Lakhs of people" counts nothing.
    bound_scales={"lakhs lacs": 1e5, "mn": 1e6, "crores cr": 1e7, "bn arab": 1e9},
    # Not day: "one day" is mostly "once".
    units={
        "second": "seconds", "minute": "minute minutes", "hour": "hour hours", "day": "days",
        "week": "week weeks", "month": "month months", "year": "year years",
        "rupee": "rupee rupees", "dollar": "dollar dollars", "percent": "percent",
        "kilogram": "kg kilograms", "pound": "pounds", "tonne": "tonnes", "litre": "litres",
        "kilometre": "km kilometre kilometres", "metre": "metre metres meters",
        "mile": "mile miles", "foot": "feet",
    },
    doubtful="one first second half",
)  # fmt: skip
