"""One model-written article, texts derived from it, and an honest essay. None is fitted on."""

ARTICLE = (
    "रानी की वाव गुजरात के पाटण नगर में सरस्वती नदी के किनारे बनी एक सीढ़ीदार बावड़ी है। इसे "
    "सोलंकी राजा भीमदेव प्रथम की स्मृति में उनकी रानी उदयमती ने सन् 1063 में बनवाया था। बाद की "
    "सदियों में नदी की बाढ़ ने पूरी इमारत को गाद से भर दिया और केवल कुएँ का ऊपरी घेरा दिखाई देता "
    "रहा। मिट्टी में दबे रहने के कारण ही इसकी मूर्तियाँ लुटेरों और मौसम से बची रहीं। पुरातत्व "
    "विभाग ने 1958 में खुदाई आरंभ की और मज़दूरों को टोकरियों से गाद निकालने में लगभग तीस वर्ष "
    "लगे। बावड़ी सात मंज़िल गहरी है और उसकी दीवारों पर पाँच सौ से अधिक बड़ी प्रतिमाएँ उकेरी गई "
    "हैं। इनमें दर्पण देखती, काजल लगाती और पैर से काँटा निकालती अप्सराएँ विशेष रूप से प्रसिद्ध "
    "हैं। सबसे निचली सीढ़ी के पास एक सुरंग का द्वार है, जिसे अब पत्थरों से बंद कर दिया गया है। "
    "स्थानीय लोग मानते थे कि किनारे उगी जड़ी-बूटियों के कारण इसका पानी बुखार ठीक कर देता है। सन् "
    "2001 के भूकंप के बाद पर्यटकों को निचली मंज़िलों तक उतरने से रोक दिया गया।"
)

REWRITE = (
    "समय बीतने के साथ नदी में आए सैलाब इस ढाँचे को मिट्टी से पाटते गए, यहाँ तक कि कुएँ की मुँडेर "
    "के सिवा कुछ नज़र नहीं आता था। ज़मीन के नीचे छिपे होने का फ़ायदा यह हुआ कि प्रतिमाओं को न चोर"
    " छू सके, न धूप-बारिश। 1958 में पुरातत्वविदों ने इसे खोदना शुरू किया। टोकरी-टोकरी मिट्टी "
    "हटाते श्रमिकों के कोई तीन दशक बीत गए। सात तल नीचे तक जाने वाली इस वाव की भित्तियों पर 500 से"
    " ज़्यादा विशाल मूर्तियाँ तराशी हुई हैं, जिनमें आईना निहारती, आँखों में सुरमा डालती और तलवे "
    "का काँटा खींचती सुंदरियों की ख्याति सबसे अधिक है। आखिरी पायदान के नज़दीक एक गुप्त रास्ते का "
    "मुहाना है, जो आजकल शिलाओं से ढका है। आसपास के निवासियों का विश्वास था कि औषधीय पौधों के असर "
    "से यहाँ का जल ज्वर उतार देता है।"
)

SUMMARY = (
    "रानी उदयमती की बनवाई पाटण की यह बावड़ी बाढ़ की गाद में दब गई थी, जिससे इसकी मूर्तियाँ बच "
    "गईं। 1958 से तीस साल चली खुदाई में सात मंज़िलें और अप्सराओं समेत पाँच सौ प्रतिमाएँ निकलीं। "
    "नीचे एक बंद सुरंग है, और पानी को बुखार की दवा माना जाता था। भूकंप के बाद से निचली मंज़िलें "
    "पर्यटकों के लिए बंद हैं।"
)

ENGLISH = (
    "Over the centuries floods buried the whole structure in silt, until only the rim of the well"
    " could be seen. That was lucky for the statues, which escaped both looters and the weather. "
    "Archaeologists started digging in 1958, and labourers needed some thirty years to carry the "
    "silt out in baskets. More than five hundred large figures are carved on the walls of its "
    "seven storeys, the best known being nymphs who look into a mirror or pull a thorn from a "
    "foot. A tunnel by the lowest step has been blocked with stones. Local people believed that "
    "herbs made the water a cure for fever."
)

ROMANISED = (
    "Baad me nadi ki baadh ne puri imarat ko mitti se bhar diya tha aur sirf kuen ka upar ka "
    "hissa dikhta tha. Mitti me dabe rehne se hi iski murtiyan luteron aur mausam se bach gayi. "
    "1958 me khudai shuru hui aur mazdooron ko tokriyon se mitti nikalne me tees saal lag gaye. "
    "Ye bawdi saat manzil gehri hai aur deewaron par 500 se zyada badi murtiyan bani hai. Sabse "
    "neeche ki seedhi ke paas ek surang hai jo ab pattharon se band hai. Log mante the ki iska "
    "pani bukhar theek kar deta hai."
)

BUILT = "इसे रानी उदयमती ने सन् 1063 में अपने पति राजा भीमदेव प्रथम की याद में बनवाया था।"
HONEST = (
    f"रानी की वाव गुजरात के पाटण में है। {BUILT} सौ रुपये के नए नोट पर इसका चित्र छपा है, और मैंने"
    " पहली बार इसे वहीं देखा था। पिछली छुट्टियों में मामा हमें वहाँ ले गए। बाहर तेज़ धूप थी, पर "
    "सीढ़ियाँ उतरते ही हवा ठंडी लगने लगी। गाइड ने बताया कि पुराने समय में बावड़ियाँ केवल पानी "
    "भरने की जगह नहीं थीं। वहाँ यात्री आराम करते थे और स्त्रियाँ आपस में सुख-दुख बाँटती थीं। आज "
    "हमारे मोहल्ले में गर्मियों में टैंकर आता है और लोग बाल्टी के लिए झगड़ते हैं। मुझे लगता है कि"
    " हमें अपने पुरखों से वर्षा का जल सहेजना सीखना चाहिए।"
)
