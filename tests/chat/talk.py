"""A conversation through the API, with jobs run in the test's own process."""

from io import BytesIO

from lxml import html
from tests.servers import wait_until
from werkzeug.datastructures import MultiDict

from milaan_store.chat.examples import EXAMPLES
from milaan_store.chat.models import Turn
from milaan_store.db import transaction
from milaan_worker.runner import run_waiting

ESSAY = (EXAMPLES / "essay.txt").read_text(encoding="utf-8").strip()
# Model-written, and unrelated to one another and to the examples.
FAIR = (
    "हमारे कस्बे में हर कार्तिक पूर्णिमा को ऊँटों और बैलों का बड़ा मेला लगता है। "
    "दूर के व्यापारी तीन दिन पहले आकर नदी के किनारे अपने तंबू गाड़ लेते हैं।"
)
CHESS = (
    "दादाजी ने मुझे शतरंज तब सिखाई जब मैं बुखार के कारण महीना भर घर पर पड़ा रहा। "
    "वे जानबूझकर अपना वज़ीर गँवा देते थे ताकि मेरा हौसला बना रहे।"
)
KITES = "मकर संक्रांति की सुबह मोहल्ले की सारी छतें रंगीन पतंगों और शोर मचाते बच्चों से भर जाती हैं।"


class Talk:
    def __init__(self, api):
        self.api = api
        self.id = api.post("/api/v1/conversations").json["id"]
        self.url = f"/api/v1/conversations/{self.id}"

    def send(self, text=None, files=None, **fields):
        """Without waiting for the answer."""
        if text:
            fields["text"] = text
        if files:
            attached = [(BytesIO(self._bytes(data)), name) for name, data in files.items()]
            response = self.api.post(f"{self.url}/files", data={"files": attached, **fields})
        else:
            response = self.api.post(f"{self.url}/messages", json=fields)
        assert response.status_code == 202, response.text
        return response.json["turns"][-1]

    def say(self, text=None, files=None, **fields):
        """Returns the last turn, once it has been answered."""
        self.send(text, files, **fields)
        return self.settled()["turns"][-1]

    def mean(self, request, text):
        """As when the chat was unsure of these words, and that reading's button is pressed."""
        with transaction() as session:
            session.add(turn := Turn(conversation_id=self.id, said=text, request="unsure"))
        return self.say(request=request, turn_id=turn.id)

    def form(self, client, ending):
        """The address and the values of the page's last form that is sent to such an address."""
        forms = html.fromstring(client.get(f"/chat/{self.id}").text).forms
        form = [form for form in forms if (form.action or "").endswith(ending)][-1]
        return form.action, MultiDict(form.form_values())

    def press(self, client, ending, **changed):
        address, values = self.form(client, ending)
        response = client.post(address, data=values.to_dict(flat=False) | changed)
        assert response.status_code in (302, 303), response.text
        return response

    def settled(self):
        def state():
            run_waiting()
            conversation = self.api.get(self.url).json
            return None if conversation["pending"] else conversation

        return wait_until(state)

    def report(self, turn, at=0):
        return self.api.get(f"/api/v1/checks/{turn['checks'][at]}").json["report"]

    @staticmethod
    def _bytes(data):
        return data if isinstance(data, bytes) else data.encode()
