"""Model-written passages on unrelated subjects, for tests that need a source and a copy."""

RIVER = (
    "नर्मदा नदी अमरकंटक की पहाड़ियों से निकलकर पश्चिम की ओर बहती हुई खंभात की खाड़ी में गिरती है। "
    "इसके किनारे बसे गाँवों के मछुआरे हर साल बरसात से पहले अपनी नावों पर तारकोल चढ़ाते हैं।"
)
LOOM = (
    "चंदेरी के बुनकर रेशम और सूत के महीन धागों को मिलाकर हथकरघे पर हल्की साड़ियाँ तैयार करते हैं। "
    "एक साड़ी की किनारी पर ज़री का काम पूरा करने में दो कारीगरों को लगभग बारह दिन लग जाते हैं।"
)
CHESS = (
    "शतरंज की प्रतियोगिता में हमारी छोटी बहन ने अंतिम बाज़ी घोड़े की एक अनोखी चाल से जीत ली। "
    "पुरस्कार में मिली लकड़ी की बिसात अब बैठक की अलमारी में सबसे ऊपर सजी रहती है।"
)
COMET = (
    "A comet grows a glowing tail when sunlight turns its buried ice directly into gas. "
    "Astronomers in Ladakh photograph these faint visitors on cold and moonless winter nights."
)
