"""Common names, since Devanagari has no capitals to show them. The lists are model-written.

Slashes join the forms of one name. Names that are also everyday words (आशा, प्रकाश) are left out.
"""

import regex

from milaan_engine.text.word_lists import folded, numbered

_PLACES = """
भारत/हिंदुस्तान/इंडिया/भारतीय/india/indian/bharat पाकिस्तान/पाक/पाकिस्तानी/pakistan/pakistani
चीन/china/chinese अमेरिका/अमरीका/अमेरिकी/अमरीकी/यूएस/america/american/usa
रूस/रूसी/russia/russian जापान/जापानी/japan/japanese नेपाल/नेपाली/nepal भूटान/bhutan
बांग्लादेश/bangladesh श्रीलंका/lanka अफ़गानिस्तान/afghanistan ईरान/iran इराक/iraq
इज़राइल/इसराइल/इज़रायल/israel सीरिया/syria तुर्की/turkey मिस्र/egypt/egyptian फ़्रांस/फ़्रांसीसी/france/french
जर्मनी/जर्मन/germany/german इटली/italy/italian स्पेन/spain/spanish
ब्रिटेन/इंग्लैंड/ब्रिटिश/यूके/युके/britain/england/british/uk कनाडा/canada ब्राज़ील/brazil मेक्सिको/mexico
ऑस्ट्रेलिया/australia/australian न्यूज़ीलैंड/zealand कोरिया/korea/korean यूक्रेन/ukraine
इंडोनेशिया/indonesia म्यांमार/बर्मा/myanmar/burma सिंगापुर/singapore अफ़्रीका/africa/african
यूरोप/यूरोपीय/europe/european एशिया/asia/asian वेस्टइंडीज़/indies ज़िम्बाब्वे/zimbabwe
बिहार/bihar राजस्थान/rajasthan गुजरात/gujarat महाराष्ट्र/maharashtra पंजाब/punjab हरियाणा/haryana
केरल/kerala कर्नाटक/karnataka तमिलनाडु/nadu तेलंगाना/telangana आंध्र/andhra ओडिशा/उड़ीसा/odisha/orissa
बंगाल/bengal असम/assam झारखंड/jharkhand छत्तीसगढ़/chhattisgarh उत्तराखंड/उत्तरांचल/uttarakhand
हिमाचल/himachal कश्मीर/kashmir गोवा/goa मणिपुर/manipur सिक्किम/sikkim त्रिपुरा/tripura लद्दाख/ladakh
दिल्ली/delhi मुंबई/बंबई/mumbai/bombay कोलकाता/कलकत्ता/kolkata/calcutta चेन्नई/मद्रास/chennai/madras
बेंगलुरु/बंगलौर/बैंगलोर/बेंगलुरू/bengaluru/bangalore हैदराबाद/hyderabad अहमदाबाद/ahmedabad पुणे/पूना/pune
जयपुर/jaipur लखनऊ/lucknow कानपुर/kanpur पटना/patna भोपाल/bhopal इंदौर/indore नागपुर/nagpur आगरा/agra
वाराणसी/बनारस/काशी/varanasi/banaras प्रयागराज/इलाहाबाद/प्रयाग/prayagraj/allahabad चंडीगढ़/chandigarh
अमृतसर/amritsar श्रीनगर/srinagar शिमला/shimla देहरादून/dehradun राँची/ranchi रायपुर/raipur
गुवाहाटी/guwahati नोएडा/noida गुरुग्राम/गुड़गाँव/gurugram/gurgaon मेरठ/meerut मथुरा/mathura
अयोध्या/ayodhya हरिद्वार/haridwar उज्जैन/ujjain लंदन/london पेरिस/paris बीजिंग/beijing टोक्यो/tokyo
मॉस्को/moscow वाशिंगटन/washington न्यूयॉर्क/york दुबई/dubai लाहौर/lahore कराची/karachi
इस्लामाबाद/islamabad ढाका/dhaka काठमांडू/kathmandu काबुल/kabul
गंगा/ganga/ganges यमुना/जमुना/yamuna नर्मदा/narmada गोदावरी/godavari कावेरी/kaveri ब्रह्मपुत्र/brahmaputra
"""
_PEOPLE = """
राम/ram/rama श्याम/shyam मोहन/mohan सोहन/sohan रोहन/rohan सीता/sita गीता/gita/geeta राधा/radha
कृष्ण/krishna लक्ष्मण/lakshman रावण/ravana अर्जुन/arjun रमेश/ramesh सुरेश/suresh महेश/mahesh
दिनेश/dinesh राजेश/rajesh मुकेश/mukesh राकेश/rakesh अमित/amit सुमित/sumit राहुल/rahul रोहित/rohit
अजय/ajay संजय/sanjay अनिल/anil सुनील/sunil मनोज/manoj रवि/ravi अशोक/ashok/ashoka अरुण/arun
अरविंद/arvind नरेंद्र/narendra राजीव/rajiv सचिन/sachin अखिलेश/akhilesh नीतीश/nitish लालू/lalu
सोनिया/sonia इंदिरा/indira प्रियंका/priyanka प्रिया/priya नेहा/neha सुनीता/sunita अनीता/anita
रीता/rita मीना/meena मीरा/meera सुषमा/sushma मायावती/mayawati सलमान/salman शाहरुख/shahrukh
आमिर/aamir इमरान/imran अमिताभ/amitabh अकबर/akbar बाबर/babur शाहजहाँ/jahan औरंगज़ेब/aurangzeb
हुमायूँ/humayun जहाँगीर/jahangir शिवाजी/shivaji कबीर/कबीरदास/kabir तुलसीदास/tulsidas सूरदास/surdas
कालिदास/kalidasa प्रेमचंद/premchand टैगोर/tagore विवेकानंद/vivekananda टॉम/tom मैरी/mary जॉन/john
गाँधी/गाँधीजी/बापू/gandhi/gandhiji नेहरू/nehru पटेल/patel बोस/bose अंबेडकर/आंबेडकर/ambedkar
कलाम/kalam वाजपेयी/vajpayee मोदी/modi शाह/shah केजरीवाल/kejriwal बनर्जी/banerjee जेटली/jaitley
शर्मा/sharma वर्मा/verma गुप्ता/gupta सिंह/singh यादव/yadav खान/khan मिश्रा/mishra जोशी/joshi
तिवारी/tiwari चौहान/chauhan कपूर/kapoor कोहली/kohli धोनी/धौनी/dhoni तेंदुलकर/tendulkar
अग्रवाल/agarwal पांडे/पांडेय/pandey दुबे/dubey शुक्ला/shukla त्रिपाठी/tripathi चौधरी/chaudhary
श्रीवास्तव/srivastava सक्सेना/saxena सिन्हा/sinha मेहता/mehta देसाई/desai पाटिल/patil पवार/pawar
ठाकरे/thackeray रेड्डी/reddy नायडू/naidu राव/rao नायर/nair अय्यर/iyer मुखर्जी/mukherjee
चटर्जी/chatterjee घोष/ghosh गांगुली/ganguly खन्ना/khanna मलिक/malik रावत/rawat पासवान/paswan
सिंधिया/scindia गहलोत/gehlot आडवाणी/advani मनमोहन/manmohan राजनाथ/rajnath आदित्यनाथ/adityanath
अंसारी/ansari अहमद/ahmed अली/ali हुसैन/hussain अब्दुल्ला/abdullah बच्चन/bachchan अंबानी/ambani
ओबामा/obama ट्रंप/trump बाइडन/बाइडेन/biden पुतिन/putin क्लिंटन/clinton न्यूटन/newton आइंस्टीन/einstein
"""
_BODIES = """
भाजपा/बीजेपी/bjp कांग्रेस/congress सपा बसपा/बीएसपी/bsp शिवसेना राजद/आरजेडी/rjd जदयू/जेडीयू/jdu
इसरो/isro नासा/nasa सीबीआई/cbi एनआईए/nia गूगल/google फ़ेसबुक/facebook माइक्रोसॉफ़्ट/microsoft
टाटा/tata रिलायंस/reliance
"""
_DAYS = """
सोमवार/monday मंगलवार/tuesday बुधवार/wednesday गुरुवार/गुरूवार/बृहस्पतिवार/वीरवार/thursday
शुक्रवार/friday शनिवार/saturday रविवार/इतवार/sunday
"""

_MONTHS = """
जनवरी/january/jan फ़रवरी/february/feb मार्च/march अप्रैल/april/apr मई/may जून/june जुलाई/july
अगस्त/august/aug सितंबर/september/sept/sep अक्टूबर/अक्तूबर/october/oct नवंबर/november/nov
दिसंबर/december/dec
"""

# A fold's kind of name, and its number within that kind.
KNOWN_NAMES = {
    word: (kind, number)
    for kind, names in {
        "place": _PLACES, "person": _PEOPLE, "body": _BODIES, "day": _DAYS, "month": _MONTHS,
    }.items()
    for word, number in numbered(names).items()
}  # fmt: skip

# Words that stand for a name without being one: मोदी ने, प्रधानमंत्री ने.
_DESCRIPTIONS = folded("""
प्रधानमंत्री पीएम मुख्यमंत्री सीएम मंत्री राष्ट्रपति उपराष्ट्रपति राज्यपाल अध्यक्ष नेता सांसद विधायक सचिव
प्रवक्ता अधिकारी अफ़सर प्रमुख निदेशक कप्तान खिलाड़ी बल्लेबाज़ गेंदबाज़ कोच अभिनेता अभिनेत्री कवि लेखक
वैज्ञानिक राजा रानी सम्राट बादशाह शासक भगवान संत गुरु महात्मा डॉक्टर वकील जज न्यायाधीश आरोपी शिक्षक
व्यक्ति आदमी शख्स महिला औरत युवक युवती लड़का लड़के लड़की बालक बच्चे छात्र छात्रा पिता माता माँ भाई बहन
बेटे बेटी पति पत्नी मित्र दोस्त सरकार केंद्र पार्टी दल विपक्ष टीम कंपनी संस्था संगठन एजेंसी सेना पुलिस
अदालत कोर्ट मंत्रालय विभाग आयोग समिति प्रशासन देश मुल्क राष्ट्र राज्य प्रदेश सूबे राजधानी शहर नगर
महानगर ज़िले गाँव क्षेत्र इलाके घाटी नदी विदेश दुनिया पड़ोसी मेज़बान खुद स्वयं सभी सब दोनों
""")
_OFFICE_ENDINGS = tuple(
    folded("""
    अधिकारी ाधिकारी आयुक्त ायुक्त अधीक्षक ाधीक्षक ाध्यक्ष ाध्यापक ाचार्य निरीक्षक निदेशक प्रबंधक प्रभारी
    मंत्री सचिव अभियंता कलेक्टर कमिश्नर मजिस्ट्रेट इंस्पेक्टर मास्टर प्रिंसिपल मैनेजर
    """)
)
# English initials as Hindi spells them: एसडीएम, डीईओ. They stand for an office or a body.
_LETTERS = folded("ए बी सी डी ई एफ़ जी एच आई आइ जे के एल एम एन ओ पी क्यू आर एस टी यू वी एक्स वाई ज़ेड")
_INITIALS = regex.compile(r"\L<letters>{2,}", letters=_LETTERS)


def is_description(word: str) -> bool:
    """Of a fold: whether it tells what somebody is, and so may stand for a name or another such."""
    if word in KNOWN_NAMES:
        return False
    is_office = word.endswith(_OFFICE_ENDINGS) or bool(_INITIALS.fullmatch(word))
    return is_office or word in _DESCRIPTIONS
