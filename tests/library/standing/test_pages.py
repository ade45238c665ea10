"""Making, previewing and testing a standing briefing in the web app."""

from urllib.parse import unquote

from tests.library.standing.conftest import DAM
from tests.mail_server import part_of
from tests.web_client import client_of, finished

FORM = {"name": "Ráno", "at": "06:30", "zone": "Europe/Prague", "read": "cs,en", "top": "5"}


def test_one_is_made_previewed_tested_changed_and_deleted(desk, mail):
    client = client_of("library.db")
    notify = f"{mail.url()}\r\n\r\n {desk.hook}"
    page = client.post("/briefings", data=FORM | {"notify": notify}, follow_redirects=True).text
    assert "The next goes out on 3 Jun 2024 06:30 CEST." in page
    assert page.count(DAM) == 2  # as a mail, and as a chat message
    assert (desk.chat, mail.received) == ([], [])

    client.post("/briefings/test", data={"name": "Ráno"})
    assert [notice.startswith("A test was sent") for notice in finished(client)] == [True, True]
    assert mail.mails_to()[0]["Subject"].startswith("Zkouška: Ráno · Přehled zpráv")
    assert DAM in part_of(mail.mails_to()[0], "html")

    client.post("/briefings", data=FORM | {"at": "05:30", "replace": "1", "section": "society"})
    (saved,) = client.get("/api/briefings").json["briefings"]
    assert (saved["next"], saved["filters"]) == ("2024-06-03T03:30:00Z", {"section": "society"})
    assert [target["sent"] for target in saved["targets"]] == [None, None]

    client.post("/briefings/forget", data={"name": "Ráno"})
    assert client.get("/briefings/preview?name=Ráno").status_code == 404


def test_a_refused_form_keeps_all_but_the_addresses(desk, mail):
    client = client_of("library.db")
    form = FORM | {"zone": "Prag", "notify": mail.url(), "page": "/briefings"}
    client.post("/briefings", data=form)
    with client.session_transaction() as cookie:
        assert "s3cret" not in unquote(str(dict(cookie)))
    page = client.get("/briefings").text
    assert "such as Europe/Prague" in page
    assert 'value="06:30"' in page
    assert "s3cret" not in page


def test_a_page_cannot_have_a_file_of_the_server_sent(desk):
    client = client_of("library.db")
    answer = client.post(
        "/api/briefings", data=FORM | {"notify": "json://localhost/?Template=a.txt"}
    )
    assert "reads a file" in answer.json["error"]
    assert client.get("/api/briefings").json == {"briefings": []}
