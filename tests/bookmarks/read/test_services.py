"""Links as bookmark services export them."""

import json
from dataclasses import replace

import pytest

from tests.bookmarks.exports import ADDED, SERVICES, SOUP, URL, saved
from tests.samples import FILES, links


@pytest.mark.parametrize("service", SERVICES)
def test_a_services_export_is_read_as_it_comes(service):
    document, changes = SERVICES[service]
    content = document if isinstance(document, str) else json.dumps(document)
    assert links(content) == [replace(SOUP, **changes)]


def test_readwise_tags_are_a_python_list():
    soup = saved("readwise.csv")[0]
    assert soup.tags == ("food", "slow cooking")
    assert soup.added == ADDED


def test_delicious_xml_keeps_every_field():
    soup, _ = saved("delicious.xml")
    assert soup == replace(SOUP, tags=("food", "winter"), private=True, to_read=True)


def test_lists_and_collections_become_folders():
    assert saved("karakeep.json")[0] == replace(SOUP, folder=("Recipes",), tags=("food", "winter"))
    assert saved("linkwarden.json")[1] == replace(SOUP, folder=("Home", "Recipes"), tags=("food",))


def test_further_lists_become_tags_and_a_circle_of_parents_ends():
    lists = [{"id": "a", "name": "A", "parentId": "b"}, {"id": "b", "name": "B", "parentId": "a"}]
    entry = {"content": {"type": "link", "url": URL}, "lists": ["a", "b"]}
    (found,) = links(json.dumps({"bookmarks": [entry], "lists": lists}))
    assert found.folder == ("B", "A")
    assert found.tags == ("B",)


def test_saved_tabs_are_links_in_their_sessions_folder():
    found = links((FILES / "tab-sessions.json").read_bytes())
    assert [(link.title, link.folder) for link in found] == [
        (title, ("Weekend",)) for title in ("Lentil soup", "Rye bread", "Night trains")
    ]
