"""The words with which writers name a source, in Hindi and English. The lists are model-written."""

from milaan_engine.text.word_lists import folded

SEE = r"(?:(?i:see(?: also)?|cf\.|e\.g\.|(?:as )?(?:qtd\.|quoted|cited) in)|देखें|देखिए|उद्धृत)[,:]? "
# Only a person is the subject of these.
ARGUES = (
    r"argue[sd]|writes|wrote|contend(?:s|ed)|observes|remarks|maintains|assert(?:s|ed)"
    r"|point(?:s|ed) out|insist(?:s|ed)|(?:speaks?|spoke) of"
)
SAYS = (
    r"(?:argue|state|write|note|observe|claim|suggest|explain|remark|maintain|contend|assert|report"
    r"|conclude|describe|define|comment|propose|emphasi[sz]e|declare|provide|insist|estimate|reveal"
    r"|demonstrate|opine|recommend|warn|stress|posit)(?:e?d|s)?|wrote|written|(?:speaks?|spoke) of"
    r"|says?|said|found|finds?|show(?:s|ed|n)?|holds?|held|point(?:s|ed)? out|puts? it|adds?|added"
    r"|continues|goes on"
)
# What a review of the literature says of a work, before it gives the findings.
STUDIES = (
    r"(?:conduct|investigate|examine|survey|analy[sz]e|explore|compare|assess|evaluate|prepare"
    r"|review|test|measure|interview)(?:e?d|s)?|stud(?:y|ie[sd])|carried out|undertook"
)
HINDI_STUDIES = r"अध्ययन|शोध|सर्वेक्षण|विश्लेषण|अनुसंधान"
AS_PER = (
    r"(?i:according to|in the (?:words|view|opinion) of|as (?:\w+ed|shown|put) by|to quote|as per)"
    r"|[Ii]n(?= \p{Lu}\w+['’]s (?:view|words|opinion|account|reading))"
)
_HIS = "(?P<his>उन|इन)?"
HINDI_AS_PER = (
    rf"{_HIS}(?:के|की) (?:अनुसार|मुताबिक़?|(?:मत|कथन|विचार)ानुसार|(?:शब्दों|मत|विचार|राय|दृष्टि) में"
    r"|(?:मत|विचार) से)"
)
HINDI_SAYS = (
    rf"{_HIS}का (?:\S+ )?(?:मत|कथन|मानना|कहना|विचार|तर्क|निष्कर्ष) (?:है|था|द्रष्टव्य)"
    rf"|{_HIS}की (?:मान्यता|स्थापना|धारणा|टिप्पणी|राय) (?:\S+ )?(?:है|थी)"
    r"|(?:लिख|कह|मान|बता)(?:ते|ती) (?:हैं|(?:थे|थीं)(?= कि|[\s,:—–-]*[“‘\"]))"
    r"|(?:लिखा|कहा|माना|बताया|पाया|दिखाया|उठाया|सुझाया|(?:स्पष्ट|सिद्ध|स्वीकार|परिभाषित|रेखांकित) किया"
    r"|(?:तर्क|सुझाव) दिया"
    r"|निष्कर्ष निकाला) (?:है|था|कि|गया है)"
    r"|(?:लिखा|कहा)(?= ?[,:—–-])"
)
# How each of those begins. Looking for this first takes under half the time.
BEGINNING = (
    r"[a-zA-Z]|[उइ]नक|क[ेीा] |कह|लिख|मान|बता|पाया|दिखा|उठा|सुझा|स्पष्ट|सिद्ध|स्वीकार|परिभा|तर्क|निष्कर्ष"
    r"|रेखां|बकौल"
)

# What stands before a year or a number in brackets, and is no author.
NAMES_NOBODY = folded(
    """january february march april may june july august september october november december
    born died since from in until circa c ad bc table figure fig chapter section appendix equation
    eq article act grade class phase part step n est established founded
    regulation policy scheme mission abhiyan yojana
    जनवरी फ़रवरी मार्च अप्रैल मई जून जुलाई अगस्त सितंबर अक्टूबर नवंबर दिसंबर जन्म मृत्यु निधन सन सन् वर्ष
    संवत संवत् लगभग स्थापना स्थापित तालिका सारणी चित्र अध्याय परिशिष्ट धारा अनुच्छेद भाग कक्षा प्रकाशन
    प्रकाशित अधिनियम योजना अभियान"""
)
# Hindi has no capitals. Names that are also everyday words (राय, पाठक, लाल) are left out.
SIGNS_OF_A_NAME = folded(
    """dr prof professor justice डॉ डा डाक्टर डॉक्टर प्रो प्रोफ़ेसर आचार्य पं पंडित श्री श्रीमती सुश्री जी
    महात्मा स्वामी मुंशी शर्मा वर्मा गुप्ता गुप्त सिंह कुमार मिश्र मिश्रा शुक्ल शुक्ला द्विवेदी त्रिवेदी
    चतुर्वेदी त्रिपाठी तिवारी पांडेय पाण्डेय पांडे दुबे उपाध्याय वाजपेयी दीक्षित अवस्थी जोशी पंत भट्ट झा
    श्रीवास्तव सक्सेना माथुर सिन्हा अग्रवाल गोयल जैन मेहता पटेल देसाई यादव चौधरी चौहान ठाकुर प्रसाद दास सेन
    बोस घोष बनर्जी चटर्जी मुखर्जी राव रेड्डी नायर अय्यर श्रीनिवास कपूर खन्ना आहूजा कोठारी थापर ख़ान अहमद
    अंसारी हुसैन हबीब शास्त्री भारद्वाज गांधी नेहरू आंबेडकर अंबेडकर टैगोर विवेकानंद राधाकृष्णन लोहिया
    कबीर तुलसीदास सूरदास रहीम कालिदास
    प्रेमचंद निराला अज्ञेय दिनकर मुक्तिबोध नगेंद्र भारतेंदु सांकृत्यायन कौटिल्य पाणिनि भरतमुनि मम्मट अरस्तू
    प्लेटो मार्क्स वेबर दुर्खीम फ़्रायड पियाजे डीवी रूसो स्मिथ मार्शल कीन्स मैकाइवर"""
)
# These name a source if something before them says which.
BODIES = folded("आयोग संगठन समिति मंत्रालय बैंक परिषद जनगणना सर्वेक्षण रिपोर्ट संविधान अधिनियम नीति")
# The endings of rare words that are no names: plurals, doctrines, hearsay and abstract nouns.
COMMON_NOUN = (
    r"(?:ों|ओं|यो|वादी?|श्रुति|कथा|द(?:ं|न्)त[िी]|ोक्ति|विश्वास|रिवाज़?|परिपाटी|दाता|सारि?णी|ावली"
    r"|[लकतय]ता|ियत|त्व|र्थ्य|करण|[कत]लन|णा|मार्ग|पंथ|धर्म)$"
)
PRONOUNS = folded("वे वह उन्होंने उन्हीं आगे लेखक लेखिका he she they author authors")
ANYONE = folded(
    "किसी उत्तरदाता महिला किसान छात्र छात्रा शिक्षक माँ पिता मित्र सरपंच मुखिया पटवारी अधिकारी"
    " बुज़ुर्ग बुज़ुर्गों लोग लोगों विद्वान विद्वानों कवि मान्यता परंपरा कहावत ठीक सच one everyone nobody"
)
