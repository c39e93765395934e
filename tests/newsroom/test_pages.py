from tests.newsroom.stories import COPY, ORIGINAL, record


def test_the_dashboard_and_a_report_name_a_story_by_outlet_and_headline(client, desk):
    _, copy = desk.add(
        record("k-1", ORIGINAL, "Kosi <b>", "2024-03-09 10:00"),
        record("m-7", COPY, "Mithila Post", "2024-03-09 11:00"),
    )
    for address in ("/dashboard", "/dashboard/reports"):
        assert "Kosi &lt;b&gt; · कोसी पर बना पुराना पुल ढहा" in client.get(address).text
    report = client.get(f"/reports/{desk.stories()['m-7']['check_id']}").text
    assert "<h1>Mithila Post · सोनापुर में पुल ढह गया</h1>" in report
    assert f'href="/stories/{copy}"' in report
    assert "Kosi &lt;b&gt; · desk" in report


def test_clearing_the_list_of_imports_stays_in_the_newsroom(client, desk):
    cleared = client.post(f"/collections/{desk.id}/imports/clear", follow_redirects=True)
    assert cleared.request.path == f"/newsrooms/{desk.id}/add"
