"""Keys that both the files and the JSON API have."""

ARTICLE_ROW = [
    "id",
    "story",
    "story_title",
    "lang",
    "date",
    "title",
    "url",
    "source",
    "score",
    "affair",
    "affair_title",
    "section",
]
ARTICLE = {*ARTICLE_ROW, "copy_of", "earlier_titles", "why"}
STORY = {
    *("id", "title", "title_lang", "headlines", "size", "names", "words", "start", "end", "closed"),
    *("first", "languages", "groups", "publishers", "related", "earlier", "articles", "affair"),
    *("in_window", "invented", "section", "earliest"),
}
AFFAIR = {
    "id",
    "title",
    "stories",
    "size",
    "start",
    "end",
    "languages",
    "publishers",
    "in_window",
    "section",
    "origin",
}
COVERAGE = {"counts", "silent", "unknown", "elsewhere", "surprising"}
LINK_ROW = ["url", "title", "folder", "was", "status", "score", "added", "modified"]
LINK = {
    *LINK_ROW,
    *("note", "tags", "keyword", "icon", "private", "to_read"),
    *("detail", "merged", "suggestions", "checked", "binned", "new", "saved_url"),
}
SORTED_BOOKMARKS = {"method", "balance", "left_out", "folders", "duplicates", "links"}
BRIEFING = {
    "since",
    "until",
    "articles",
    "filters",
    "failed_sources",
    "unread_since",
    "items",
    "blind_spots",
    "also",
    "watch_lists",
}
BRIEFING_ITEM = {
    *("id", "title", "status", "now", "before", "languages", "story_count", "new_story_count"),
    *("stories", "latest", "links", "activity", "invented", "label", "section"),
}
DOSSIER = {
    "zone",
    *("kind", "subject", "title", "origin", "filters", "developments", "unit", "coverage"),
    *("languages", "names", "publishers", "articles"),
}
PROFILE = {
    *("name", "is_group", "languages", "story_count", "covered", "peer_languages", "skipped_count"),
    *("peers_story_count", "unknown_count", "skipped", "races", "firsts", "median_lag_minutes"),
}
