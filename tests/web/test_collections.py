import io

import pytest
from tests.servers import on_both_databases
from tests.web.work import SOURCE, checked, finished, new_collection


def names(response):
    return [item["name"] for item in response.json["items"]]


def test_a_collection_is_private_until_shared_and_then_only_readable(api, api_for, member):
    collection, (document,) = new_collection(api, documents={"a.txt": SOURCE})
    address, other = f"/api/v1/collections/{collection}", api_for(member)
    assert names(other.get("/api/v1/collections")) == []
    for sharing in ({"members": ["Member"]}, {"shared_with_everyone": True}):
        api.patch(address, json=sharing)
        api.patch(address, json={"name": "renamed"})
        assert names(other.get("/api/v1/collections")) == ["renamed"]
        assert other.get(f"/api/v1/documents/{document}").json["text"] == SOURCE
        assert other.get(address).json["members"] is None
        api.patch(address, json={"members": [], "shared_with_everyone": False})
        assert other.get(f"/api/v1/documents/{document}").status_code == 404


def test_nobody_gets_a_match_from_what_they_may_not_read(api, api_for, client_for, member):
    collection, _ = new_collection(api, documents={"secret.txt": f"{SOURCE} गोपनीय अंत।"})
    other = api_for(member)
    new_collection(other, documents={"own.txt": "The train to Patna leaves at nine every morning."})
    report = checked(other, SOURCE)["report"]
    assert (report["matches"], report["documents_searched"]) == ([], 1)
    named = other.post("/api/v1/checks", json={"text": SOURCE, "collection_ids": [collection]})
    assert named.status_code == 404

    api.patch(f"/api/v1/collections/{collection}", json={"members": ["member"]})
    check = checked(other, SOURCE)
    assert check["report"]["matches"][0]["source"] == "secret.txt"
    assert "secret.txt" in client_for(member).get(f"/reports/{check['id']}").text

    api.patch(f"/api/v1/collections/{collection}", json={"members": []})
    assert "secret.txt" not in other.get(f"/api/v1/checks/{check['id']}").text
    assert "secret.txt" not in client_for(member).get(f"/reports/{check['id']}").text


def test_allowed_texts_are_not_counted_and_only_administrators_share_them(api_for, member):
    api = api_for(member)
    collection, _ = new_collection(api, documents={"textbook": SOURCE}, allowed_texts=True)
    new_collection(api, "web", {"other": "The train to Patna leaves at nine every morning."})
    report = checked(api, f"{SOURCE} मुझे यह पाठ पढ़कर अपने ननिहाल की याद आई।")["report"]
    assert (report["similarity"], report["matches"][0]["excluded"]) == (0, "allowed text")
    address = f"/api/v1/collections/{collection}"
    assert api.patch(address, json={"shared_with_everyone": True}).status_code == 422
    assert not api.get(address).json["shared_with_everyone"]


@pytest.mark.parametrize(
    "change", [{"name": " "}, {"name": "taken"}, {"scorer": "magic"}, {"members": ["nobody"]}]
)
def test_a_refused_change_changes_nothing(api, change):
    new_collection(api, "taken")
    address = f"/api/v1/collections/{new_collection(api)[0]}"
    before = api.get(address).json
    assert api.patch(address, json={"allowed_texts": True, **change}).json["error"]["message"]
    assert api.get(address).json == before


def test_the_settings_page_saves_and_shows_a_mistake_in_place(client, api, member):
    collection, _ = new_collection(api)
    address = f"/collections/{collection}/settings"
    form = {"name": "new", "scorer": "default", "sharing": "members", "members": "member"}
    client.post(address, data={**form, "allowed_texts": "on"})
    saved = api.get(f"/api/v1/collections/{collection}").json
    assert (saved["name"], saved["members"], saved["allowed_texts"]) == ("new", ["member"], True)
    client.post(address, data={**form, "sharing": "private"})
    assert api.get(f"/api/v1/collections/{collection}").json["members"] == []
    referrer = {"Referer": f"http://localhost{address}"}
    page = client.post(
        address, data={**form, "scorer": "x"}, headers=referrer, follow_redirects=True
    )
    assert (page.request.path, "There is no scorer" in page.text) == (address, True)


class TestBrowsing:
    pytestmark = on_both_databases

    def test_search_looks_in_names_and_texts(self, api):
        documents = {"Asha.txt": "पुरानी बाव\u095cी", "b_c.txt": "100% नई नहर", "d.txt": "a/b"}
        address = f"/api/v1/collections/{new_collection(api, documents=documents)[0]}/documents"
        found = {"asha": "Asha.txt", "बाव\u0921\u093cी": "Asha.txt", "%": "b_c.txt", "_": "b_c.txt"}
        for query, name in found.items():
            assert names(api.get(address, query_string={"q": query})) == [name]
        assert names(api.get(address, query_string={"q": "नदी\0"})) == []

    def test_search_finds_titles_other_spellings_and_wrapped_phrases(self, api):
        documents = {"a": "सम्बन्ध नहीं,\n  रहे १९४७ में गयी", "b": "ज़रूरी हँसी Café (x+"}
        address = f"/api/v1/collections/{new_collection(api, documents=documents)[0]}/documents"
        api.post(address, json={"name": "c", "text": "पाठ", "metadata": {"title": "हिन्दी कहानी"}})
        found = {"संबंध नही रहे 1947": "a", "में गई": "a", "जरूरी हंसी CAFE (x+": "b", "हिंदी": "c"}
        for query, name in found.items():
            assert names(api.get(address, query_string={"q": query})) == [name]
        for query in ("संबंध रहे", ".*", "[^\\", "ß"):
            assert names(api.get(address, query_string={"q": query})) == []

    def test_pages_cover_every_document_once(self, api):
        documents = {str(number): "text" for number in range(5)}
        address = f"/api/v1/collections/{new_collection(api, documents=documents)[0]}/documents"
        pages = [api.get(f"{address}?per_page=2&page={page}") for page in (1, 2, 3, 10**30)]
        assert [names(page) for page in pages] == [["0", "1"], ["2", "3"], ["4"], []]
        assert (pages[0].json["total"], pages[0].json["pages"]) == (5, 3)

    def test_a_bulk_upload_names_the_file_that_failed(self, api, client):
        collection, _ = new_collection(api)
        files = {
            "a.txt": SOURCE.encode(),
            "blank.txt": b"",
            "x/.DS_Store": b"\0",
            "~$a.docx": b"\0",
        }
        parts = [(io.BytesIO(data), name) for name, data in files.items()]
        client.post(f"/collections/{collection}/files", data={"files": parts})
        jobs = api.get(f"/api/v1/collections/{collection}/imports").json["items"]
        assert [finished(api, f"/api/v1/imports/{job['id']}")["added"] for job in jobs] == [0, 1]
        page = client.get(f"/collections/{collection}/add").text
        assert all(part in page for part in ("1 added", "1 not added", "blank.txt", "is empty"))
        client.post(f"/collections/{collection}/imports/clear")
        assert "blank.txt" not in client.get(f"/collections/{collection}/add").text


def test_an_address_in_a_document_s_metadata_is_a_link_only_if_it_is_http(api, client):
    collection, _ = new_collection(api)
    for url, is_link in (("https://a.example/x", True), ("javascript:alert(1)", False)):
        body = {"name": url, "text": SOURCE, "metadata": {"url": url}}
        document = api.post(f"/api/v1/collections/{collection}/documents", json=body).json["id"]
        assert (f'href="{url}"' in client.get(f"/documents/{document}").text) == is_link
