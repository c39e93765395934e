"""Model-written stories about made-up places, and the ways in which papers reuse them."""

BODY = (
    "सोनापुर जिले में कोसी नदी पर बना पुराना लोहे का पुल सोमवार सुबह अचानक ढह गया। "
    "हादसे में 12 मजदूर घायल हुए, जिन्हें नाव से निकालकर जिला अस्पताल में भर्ती कराया गया। "
    "जिलाधिकारी ने बताया कि पुल की मरम्मत का काम पिछले महीने ही एक निजी कंपनी को सौंपा गया था। "
    "ग्रामीणों का आरोप है कि भारी ट्रकों की आवाजाही रोकने के लिए प्रशासन ने कोई चेतावनी जारी नहीं की थी। "
    "पुल टूटने से नदी के उस पार बसे कई गाँवों का बाजार और स्कूलों से संपर्क कट गया है। "
    "राज्य सरकार ने इंजीनियरों की एक समिति बनाकर पंद्रह दिन में जाँच रिपोर्ट माँगी है।"
)
ORIGINAL = f"कोसी पर बना पुराना पुल ढहा\n\nसोनापुर, 9 मार्च (भाषा) {BODY}"
# Another headline, dateline and house style.
COPY = "सोनापुर में पुल ढह गया\n\nसोनापुर : " + BODY.replace("गाँवों", "गांवों").replace("।", ".")
OTHER_NUMBER = ORIGINAL.replace("12 मजदूर", "21 मजदूर")
NEGATED = ORIGINAL.replace("जारी नहीं की थी", "जारी की थी")
UPDATED = f"{ORIGINAL} पुलिस ने ठेकेदार को हिरासत में ले लिया है।"
REWRITE = (
    "सोमवार की सुबह सोनापुर जिले में कोसी नदी का लोहे का पुराना पुल अचानक गिर गया। "
    "इस दुर्घटना में घायल 12 मजदूरों को नाव से निकाला गया और जिला अस्पताल में दाखिल कराया गया। "
    "जिलाधिकारी के मुताबिक एक निजी कंपनी को पिछले महीने पुल की मरम्मत का काम दिया गया था। "
    "ग्रामीणों ने आरोप लगाया कि प्रशासन ने भारी ट्रकों को रोकने की कोई चेतावनी नहीं दी थी। "
    "नदी पार के कई गाँवों का संपर्क पुल टूटने के कारण स्कूलों और बाजार से टूट गया है। "
    "इंजीनियरों की समिति बनाकर राज्य सरकार ने पंद्रह दिन के भीतर जाँच की रिपोर्ट तलब की है।"
)
TRANSLATION = (
    "An old iron bridge over the Kosi river in Sonapur district suddenly collapsed on Monday "
    "morning. 12 labourers were injured in the accident, and were rescued by boat and admitted to "
    "the district hospital. The district magistrate said that the work of repairing the bridge "
    "had been given to a private company only last month. Villagers allege that the "
    "administration had not issued any warning to stop the movement of heavy trucks. With the "
    "bridge broken, several villages across the river have lost contact with markets and schools. "
    "The state government has formed a committee of engineers and sought an inquiry report in "
    "fifteen days."
)
INDEPENDENT = (
    "सोनापुर के लोग वर्षों से जिस जर्जर पुल को लेकर अर्जियाँ दे रहे थे, वह आखिर कोसी में समा गया। "
    "किनारे पर चाय बेचने वाले रामदीन ने धमाका सुना और सबसे पहले मल्लाहों को आवाज लगाई। "
    "अस्पताल के बाहर दिन भर घायल मजदूरों के परिजनों की भीड़ लगी रही। "
    "विपक्ष ने लोक निर्माण मंत्री के इस्तीफे की माँग करते हुए विधानसभा में हंगामा किया। "
    "अब बच्चों को परीक्षा देने के लिए बीस किलोमीटर घूमकर जाना पड़ेगा।"
)
MANGOES = (
    "इस साल ठंडी रातों के कारण मलिहाबाद के बागों में आम का बौर देर से आया है। "
    "बागवानों को उम्मीद है कि दशहरी की पहली खेप जून के दूसरे हफ्ते तक मंडी पहुँचेगी। "
    "निर्यातक खाड़ी देशों के लिए हवाई भाड़ा घटाने की माँग कर रहे हैं।"
)
HOCKEY = (
    "राँची में खेले गए फाइनल में झारखंड की लड़कियों ने ओडिशा को पेनल्टी शूटआउट में हराया। "
    "गोलकीपर ने अंतिम दो प्रयास रोककर दर्शकों को झूमने पर मजबूर कर दिया। "
    "विजेता टीम का सिमडेगा लौटने पर ढोल और मांदर के साथ स्वागत होगा।"
)
LIBRARY = (
    "बीकानेर के एक पुस्तकालय ने अपनी दुर्लभ पांडुलिपियों को स्कैन करने का काम शुरू किया है। "
    "ताड़पत्र पर लिखे ग्रंथों को पहले नीम के तेल से नरम किया जाता है। "
    "शोधार्थी अगले वर्ष से इन्हें घर बैठे पढ़ सकेंगे।"
)
ROUND_UP = f"{MANGOES} {'। '.join(BODY.split('। ')[:3])}। {HOCKEY}"
FOOTER = (
    "देश और दुनिया की ताजा खबरें सबसे पहले पाने के लिए आज ही हमारा मोबाइल ऐप डाउनलोड करें। "
    "इस वेबसाइट की किसी भी सामग्री को संपादक की लिखित अनुमति के बिना दोबारा छापना कानूनन मना है। "
    "अपने सुझाव और शिकायतें हमारे पाठक संपादक को डाक या ईमेल से भेजें।"
)
WITH_FOOTER = [f"{text}\n\n{FOOTER}" for text in (MANGOES, HOCKEY, LIBRARY)]


def record(name, text, outlet, published, **more):
    url = f"https://{outlet.split()[0].lower()}.example/{name}"
    return {"id": name, "text": text, "outlet": outlet, "url": url, "published": published, **more}


# Out of order, and in several zones.
WIRE = [
    record("copy", COPY, "Sandhya Times", "2024-03-09T05:15:00Z", author="Desk"),
    record("number", OTHER_NUMBER, "Nagar Patrika", "2024-03-09T12:00:00+05:30"),
    record("original", ORIGINAL, "Kosi Samachar", "2024-03-09T10:00:00+05:30", author="भाषा"),
    record("rewrite", REWRITE, "Sandhya Times", "2024-03-09T15:00:00+05:30"),
    record("translation", TRANSLATION, "Eastern Post", "2024-03-09T11:00:00+01:00", author="PTI"),
    record("independent", INDEPENDENT, "Gaon Varta", "2024-03-09T18:00:00+05:30"),
    record("round-up", ROUND_UP, "Nagar Patrika", "2024-03-10T07:00:00+05:30"),
]
CLUSTER = [
    ("original", None),
    ("copy", "duplicate"),
    ("number", "duplicate"),
    ("rewrite", "rewrite"),
    ("translation", "translation"),
    ("round-up", "partial"),
]
