import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from milaan_engine.facts import changed_facts
from milaan_engine.results import Link
from milaan_engine.text.folds import fold
from milaan_engine.text.stems import stem
from milaan_engine.text.words import split_words


def changes(a, b, near=""):
    """Links equal stems one to one, and the pairs named in `near` as word vectors would."""
    pairs = {tuple(map(fold, pair.split("="))) for pair in near.split()}
    links, free = [], split_words(b)
    for word in split_words(a):
        for other in free:
            if stem(word.fold) == stem(other.fold) or (word.fold, other.fold) in pairs:
                links.append(Link(word[:2], other[:2], "same"))
                free.remove(other)
                break
    found = changed_facts(a, b, links)
    assert changed_facts(b, a, [Link(link.b, link.a, link.kind) for link in links]) == found
    return found


def cases(table):
    return pytest.mark.parametrize("case", table.strip().splitlines())


RAM = "राम=Ram श्याम=Shyam मारा=hit"


@cases("""
हादसे में 20 लोग घायल हुए | हादसे में तीस लोग घायल हुए
हादसे में एक मज़दूर घायल हुआ | हादसे में तीन मज़दूर घायल हुए
5 मरे और 20 घायल | 20 मरे और 5 घायल
पुल पर 10 लाख खर्च हुए | पुल पर 10 करोड़ खर्च हुए
The bridge opened in 1962 | The bridge opened in 1965
शहर में 10 लाख लोग हैं | The city has 10 million people | लोग=people
""")
def test_a_replaced_number(case):
    assert changes(*case.split(" | ")) == ["number"]


@cases("""
सरकार ने प्रस्ताव स्वीकार किया | सरकार ने प्रस्ताव स्वीकार नहीं किया
वह कल स्कूल जाएगा | वह कल स्कूल नहीं जाएगा
राम घर गया | राम घर नहीं गया
यह दवा सुरक्षित है | यह दवा सुरक्षित नहीं है
दरवाज़ा खोलो | दरवाज़ा मत खोलो
मंत्री ने कहा कि कर बढ़ेगा | मंत्री ने कहा कि कर नहीं बढ़ेगा
पड़ोसी ने उसकी मदद नहीं की | पड़ोसी ने उसकी सहायता की | मदद=सहायता
बारिश नहीं हुई, लेकिन फ़सल बची | बारिश नहीं हुई, लेकिन फ़सल नहीं बची
The court accepted the plea | The court did not accept the plea
She likes tea | She doesn't like tea
There is water on the moon | There is no water on the moon
दवा सुरक्षित नहीं है | The drug is safe | दवा=drug सुरक्षित=safe
बच्चे स्कूल नहीं पहुँचे | The children reached school | बच्चे=children स्कूल=school
गरीब किसान को कर्ज़ नहीं मिला | The farmer got a loan | किसान=farmer कर्ज़=loan
""")
def test_a_negated_clause(case):
    assert changes(*case.split(" | ")) == ["negation"]


@cases(f"""
राम ने श्याम को मारा | श्याम ने राम को मारा
राम ने श्याम को मारा | राम को श्याम ने मारा
राम ने श्याम को मारा | राम श्याम द्वारा मारा गया
राम श्याम को मारता है | श्याम राम को मारता है
मैंने उसे बुलाया | उसने मुझे बुलाया
इस बीच समिति ने मंत्री को सोमवार को बुलाया | इस बीच मंत्री ने समिति को सोमवार को बुलाया
बिल्ली ने चूहा खाया | चूहे ने बिल्ली खाई
भारत की टीम ने चीन की टीम को हराया | चीन की टीम ने भारत की टीम को हराया
रूस ने यूक्रेन पर हमला किया | यूक्रेन ने रूस पर हमला किया
राम श्याम से लंबा है | श्याम राम से लंबा है
ट्रेन दिल्ली से मुंबई तक जाती है | ट्रेन मुंबई से दिल्ली तक जाती है
The dog bit the man | The man bit the dog
The police chased the thief | The police were chased by the thief
She loves him | He loves her
Gold is heavier than iron | Iron is heavier than gold
He flew from Delhi to Paris | He flew from Paris to Delhi
राम ने श्याम को मारा | Shyam hit Ram | {RAM}
""")
def test_swapped_roles(case):
    assert changes(*case.split(" | ")) == ["roles"]


@cases("""
राम ने चुनाव जीता | मोहन ने चुनाव जीता
बैठक दिल्ली में हुई | बैठक मुंबई में हुई | दिल्ली=मुंबई
कल मोदी ने भाषण दिया | कल खड़गे ने भाषण दिया
बैठक सोमवार को होगी | बैठक मंगलवार को होगी
श्री बंसल ने भाषण दिया | श्री चोपड़ा ने भाषण दिया
The prize went to Okafor this year | The prize went to Lindgren this year
बैठक दिल्ली में हुई | The meeting was in Mumbai | बैठक=meeting
""")
def test_a_replaced_name(case):
    assert changes(*case.split(" | ")) == ["name"]


@cases(f"""
हादसे में 20 लोग घायल हुए | हादसे में बीस लोग घायल हुए
2019 में हादसे में 20 लोग घायल हुए | हादसे में २० लोग घायल हुए
शहर में 10 लाख लोग हैं | The city has 1 million people | लोग=people
इसमें 10-12 लाख रुपये लगेंगे | इसमें 10 लाख से 12 लाख रुपये लगेंगे
बाढ़ से 28.2 लाख लोग प्रभावित हैं | बाढ़ से 28 लाख लोग प्रभावित हैं
He was released after two days | He was released after 48 hours
वह एक अच्छा खिलाड़ी है | वह 20 साल का अच्छा खिलाड़ी है
वह न केवल गाता है बल्कि नाचता भी है | वह गाता है और नाचता भी है
वह गाता ही नहीं, नाचता भी है | वह गाता है और नाचता भी है
She not only sings but dances | She sings and dances
राम आया, लेकिन श्याम नहीं आया | राम आया
प्रयोग सफल नहीं हुआ | प्रयोग असफल हुआ | सफल=असफल
यह काम आसान नहीं है | यह काम कठिन है | आसान=कठिन
The plan is not possible | The plan is impossible | possible=impossible
मंत्री ने बयान नहीं दिया | मंत्री ने बयान देने से इनकार किया
कोई न कोई मदद करेगा | कोई मदद करेगा
टिकट भूलना मत | Don't forget the ticket | टिकट=ticket भूलना=forget
तुम कल आओगे न | तुम कल आओगे
दल को अधिक मत मिले | दल को अधिक वोट मिले
I don't think he will come | I think he will not come
मंत्री बैठक में नहीं आया | The minister missed the meeting | मंत्री=minister बैठक=meeting
वह थकान से चल नहीं सका | He was too tired to walk | चल=walk थकान=tired
उसने धूम्रपान छोड़ दिया | He no longer smokes | धूम्रपान=smokes
उसे बेटे के सिवा किसी पर भरोसा नहीं है | He trusts his son | बेटे=son भरोसा=trusts
वह आधी रात को ही लौटा | He did not return until midnight | लौटा=return रात=midnight
दवा सुरक्षित नहीं है | The drug isn't safe | दवा=drug सुरक्षित=safe
राम ने श्याम को मारा | श्याम को राम ने मारा
राम ने श्याम को मारा | श्याम राम के द्वारा मारा गया
राम ने श्याम को मारा | Shyam was hit by Ram | {RAM}
राम ने श्याम को मारा | Ram hit Shyam | {RAM}
मैंने उसे बुलाया | उसको मैंने बुलाया
मोदी ने ओबामा से मुलाकात की | ओबामा ने मोदी से मुलाकात की
राम श्याम से बड़ा है | श्याम राम से छोटा है | बड़ा=छोटा
भारत ने चीन को हराया | चीन भारत से हारा
राम ने श्याम को और श्याम ने राम को मारा | श्याम ने राम को और राम ने श्याम को मारा
राम को किताब मिली | Ram received a book | राम=Ram किताब=book मिली=received
The dog bit the man | The man was bitten by the dog | bit=bitten
Asha married Ravi | Ravi married Asha
Delhi is the capital | The capital is Delhi
बैठक मुंबई में हुई | बैठक बंबई में हुई
भारत ने मैच जीता | India won the match | मैच=match जीता=won
छात्र ने चुनाव जीता | विद्यार्थी ने चुनाव जीता
कल मोदी ने भाषण दिया | कल प्रधानमंत्री ने भाषण दिया
नरेंद्र मोदी ने भाषण दिया | मोदी ने भाषण दिया
The prize went to Mohammed | The prize went to Muhammad
""")
def test_the_same_facts_in_other_words(case):
    assert changes(*case.split(" | ")) == []


WORDS = "राम श्याम ने को से द्वारा नहीं न मत मारा है उसे मैंने 5 दो लाख , Ram Paris not by from to was hit he"
SENTENCES = st.lists(st.sampled_from(WORDS.split(" ")), max_size=10).map(" ".join)


@settings(derandomize=True, max_examples=500, deadline=None)
@given(SENTENCES, SENTENCES)
def test_any_pair_is_judged_alike_both_ways_and_a_full_stop_changes_nothing(a, b):
    assert set(changes(a, b)) <= {"number", "negation", "roles", "name"}
    assert changes(a, a + "।") == []
