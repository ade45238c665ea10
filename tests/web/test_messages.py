"""What a page says of trouble, and what it does with a form that comes twice or late."""

import io
import re
from dataclasses import replace

import pytest

from shluk import Library, Settings, ShlukError
from shluk.stories.records import Coverage, StoryLink
from shluk.stories.write.files import FORMATS
from shluk.web.messages import for_page
from tests.library.helpers import opened
from tests.samples import news
from tests.web_client import client_of, finished

NGRAMS = Settings(method="ngrams")


@pytest.mark.parametrize(
    ("message", "shown"),
    [
        ("/tmp/shluk-upload-a_1/a.csv: line 2", "a.csv: line 2"),
        (r"C:\Temp\shluk-upload-a1\a.csv: line 2", "a.csv: line 2"),
        ("Rates up -- again. Prices--too.", "Rates up -- again. Prices--too."),
    ],
)
def test_a_message_names_an_upload_without_its_folder(message, shown):
    assert for_page(message) == shown


def test_an_error_has_its_advice_for_the_command_line_apart_from_its_cause():
    with pytest.raises(ShlukError) as raised:
        Library("none.db", create=False)
    assert raised.value.cause == "There is no library at none.db."
    assert str(raised.value) == "There is no library at none.db. `shluk add` starts one."


@pytest.mark.parametrize("content", [b"title,colour\nDam opens,red", b"colour,size\nred,3"])
@pytest.mark.parametrize("path", ["/api/feeds/upload", "/api/bookmarks/upload"])
def test_notices_about_an_upload_name_the_file_alone(path, content):
    client = client_of("library.db", settings=NGRAMS)
    client.post(path, data={"file": (io.BytesIO(content), "mine.csv")})
    said = " ".join(finished(client))
    assert "mine.csv" in said
    assert not re.search(r"--|/mine|upload-", said)


def fields_of(page, action):
    form = page.partition(f'action="{action}"')[2].partition("</form>")[0]
    return dict(re.findall(r'type="hidden" name="(\w+)" value="([^"]*)"', form))


def test_a_form_outlives_a_restart_and_works_once_if_it_comes_twice():
    with opened() as library:
        library.add(news("bees", "painting"))
    form = fields_of(client_of("library.db").get("/stories/s1").text, "/stories/s1/merge")
    restarted = client_of("library.db")
    del restarted.environ_base["HTTP_X_FORM_TOKEN"]
    answers = [restarted.post("/stories/s1/merge", data={**form, "other": "s2"}) for _ in range(2)]
    assert [answer.status_code for answer in answers] == [303, 303]
    assert restarted.get("/stories/s1").text.count('role="status"') == 1
    assert len(Library("library.db").corrections()) == 1


def test_another_library_or_token_refuses_the_form():
    token = client_of("library.db").application.config["FORM_TOKEN"]
    others = (client_of("other.db"), client_of("library.db", token="a" * 12))
    assert token not in [client.application.config["FORM_TOKEN"] for client in others]


def test_a_report_links_only_to_stories_that_it_holds():
    with opened(threshold=0.06) as library:
        library.add(news())
        result = library.stories(match="Ariane")
    pointing = Coverage(
        {"en": 2}, elsewhere={"fr": "s999"}, twins={"s999": StoryLink("s999", "Décollage", "fr")}
    )
    stories = tuple(replace(story, languages=pointing) for story in result.stories)
    affairs = [replace(affair, stories=stories, languages=pointing) for affair in result.affairs]
    page = "".join(FORMATS[".html"](replace(result, stories=stories, affairs=affairs)))
    assert "Décollage" in page
    assert set(re.findall(r'href="#(\w+)"', page)) <= set(re.findall(r'id="(\w+)"', page))
