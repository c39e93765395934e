"""Steps that tests of the web app share. Jobs run in the test's own process."""

from tests.servers import wait_until

from milaan_worker.runner import run_waiting

# Model-written, with words that occur nowhere else in the project.
SOURCE = (
    "झींगुरपुर के पुराने तालाब की मरम्मत गाँव की महिलाओं ने तीन गर्मियों में मिलकर पूरी की थी। "
    "उन्होंने किनारों पर खस की घास लगाई ताकि बरसात में मिट्टी बहकर पानी में न जाए।"
)


def finished(api, address):
    def outcome():
        run_waiting()
        job = api.get(address).json
        return job if job["status"] in ("done", "failed") else None

    return wait_until(outcome)


def new_collection(api, name="essays", documents=None, **settings):
    """Returns its id and its documents' ids."""
    collection = api.post("/api/v1/collections", json={"name": name, **settings}).json["id"]
    address = f"/api/v1/collections/{collection}/documents"
    added = [api.post(address, json={"name": n, "text": t}) for n, t in (documents or {}).items()]
    return collection, [response.json["id"] for response in added]


def checked(api, text, **fields):
    response = api.post("/api/v1/checks", json={"text": text, **fields})
    assert response.status_code == 202, response.text
    return finished(api, f"/api/v1/checks/{response.json['id']}")
