"""One link as bookmark services export it."""

from datetime import UTC, datetime

from shluk import Bookmark
from shluk.bookmarks.read.documents import read_bookmarks
from tests.samples import FILES

URL, TITLE, NOTE, TAGS = (
    "https://example.org/soup",
    "Lentil soup",
    "Add lemon",
    ["food", "slow cooking"],
)
ISO, SECONDS = "2023-11-14T22:13:20Z", 1700000000
ADDED = datetime.fromisoformat(ISO)
SOUP = Bookmark(URL, TITLE, note=NOTE, tags=tuple(TAGS), added=ADDED)
PLAIN = {"url": URL, "title": TITLE}
NAMED_TAGS = [{"id": n, "name": tag} for n, tag in enumerate(TAGS)]
# Each service's document, and how its link differs from SOUP.
SERVICES = {
    "wallabag": ([{**PLAIN, "is_archived": 0, "is_starred": 1, "tags": TAGS, "content": "<p>Boil.</p>", "created_at": "2023-11-14T23:13:20+0100", "annotations": [{"text": NOTE}]}], {"to_read": True}),
    "wallabag's XML": (f"<result><entry><is_archived>1</is_archived><is_starred>0</is_starred><tags><entry>food</entry><entry>slow cooking</entry></tags><title><![CDATA[{TITLE}]]></title><url>{URL}</url><created_at>{ISO}</created_at></entry></result>", {"note": ""}),
    "wallabag's CSV": (f'Title;URL;Content;Tags;"MIME Type";"Creation date"\n{TITLE};{URL};<p>Boil.</p>;"food, slow cooking";text/html;"01/11/2023 00:00:00"', {"note": "", "added": datetime(2023, 11, 1, tzinfo=UTC)}),
    "Readwise Reader's API": ({"results": [{"url": "https://reader.example/7", "source_url": URL, "title": TITLE, "category": "article", "location": "later", "tags": {t: {"name": t} for t in TAGS}, "notes": NOTE, "saved_at": ISO}]}, {"to_read": True}),
    "Omnivore": ([{**PLAIN, "slug": "soup", "description": NOTE, "state": "Archived", "labels": TAGS, "savedAt": ISO}], {}),
    "linkding": ({"count": 1, "results": [{"url": URL, "title": "", "website_title": TITLE, "notes": NOTE, "unread": True, "shared": False, "tag_names": TAGS, "date_added": ISO}]}, {"to_read": True}),
    "Shaarli": ([{**PLAIN, "description": NOTE, "tags": TAGS, "private": True, "created": ISO, "updated": ""}], {"private": True}),
    "Shiori": ({"bookmarks": [{**PLAIN, "excerpt": NOTE, "public": 0, "hasContent": True, "tags": NAMED_TAGS, "createdAt": "2023-11-14 22:13:20"}]}, {}),
    "LinkAce": (f'id,user_id,url,title,description,is_private,created_at,icon,tags,lists\n1,1,{URL},{TITLE},{NOTE},1,{ISO},link,food,slow cooking', {"private": True}),
    "Readeck": ({"URL": URL, "Title": TITLE, "Description": NOTE, "Labels": TAGS, "Created": ISO, "IsArchived": True, "IsMarked": False, "Links": [{"url": "https://example.org/inner", "title": "Inner"}]}, {}),
    "Raindrop": (f'id,title,note,excerpt,url,folder,tags,created\n1,{TITLE},{NOTE},,{URL},Home / TCP/IP,"food, slow cooking",{ISO}', {"folder": ("Home", "TCP/IP")}),
    "Raindrop's API": ({"items": [{"link": URL, "title": TITLE, "note": NOTE, "tags": TAGS, "created": ISO, "collection": {"$id": 5}}, {"link": "https://example.org/old", "collectionId": -99}]}, {}),
    "Pocket's API": ({"list": {"7": {"item_id": "7", "given_url": URL, "given_title": "", "resolved_title": TITLE, "excerpt": NOTE, "status": "0", "time_added": str(SECONDS), "tags": {t: {"tag": t} for t in TAGS}}, "8": {"item_id": "8", "status": "2"}}}, {"to_read": True}),
    "Instapaper": (f'URL,Title,Selection,Folder,Timestamp,Tags\n{URL},{TITLE},{NOTE},Unread,{SECONDS},"[""food"",""slow cooking""]"', {"to_read": True}),
    "Matter": (f"Title,URL,Tags,In Queue\n{TITLE},{URL},food;slow cooking,False", {"note": "", "added": None}),
    "GoodLinks": ([{**PLAIN, "summary": NOTE, "tags": TAGS, "addedAt": float(SECONDS)}], {}),
    "Anybox": ([{**PLAIN, "comment": NOTE, "tags": [["food"], ["slow cooking"]], "folder": ["Home", "Food"], "dateAdded": ISO}], {"folder": ("Home", "Food")}),
    "Nextcloud Bookmarks": ({"status": "success", "data": [{**PLAIN, "description": NOTE, "added": SECONDS, "tags": TAGS, "folders": [4]}]}, {}),
    "buku": ({"index": 1, "uri": URL, "title": TITLE, "description": NOTE, "tags": "food,slow cooking"}, {"added": None}),
    "ArchiveBox": ({"num_links": 1, "links": [{**PLAIN, "timestamp": f"{SECONDS}.0", "tags": "food,slow cooking"}]}, {"note": ""}),
    "xBrowserSync": ({"xbrowsersync": {"sync": {"url": "https://sync.example"}, "data": {"bookmarks": [{"title": "Food", "children": [{**PLAIN, "description": NOTE, "tags": TAGS}, {"url": "xbs:separator"}]}]}}}, {"folder": ("Food",), "added": None}),
    "Toby": ({"groups": [{"name": "Home", "lists": [{"title": "Food", "cards": [{"url": URL, "title": "x", "customTitle": TITLE, "customDescription": NOTE}]}]}]}, {"folder": ("Home", "Food"), "added": None, "tags": ()}),
    "a spreadsheet": (f'Link,Name,Notes,Tag,Date added\n{URL},{TITLE},{NOTE},"food, slow cooking",{ISO}', {}),
    "a German spreadsheet": (f"Adresse;Titel;Notiz;Ordner\n{URL};{TITLE};{NOTE};Essen", {"folder": ("Essen",), "added": None, "tags": ()}),
}  # fmt: skip


def saved(name):
    return read_bookmarks(FILES / name).bookmarks
