"""The library's schema. A released script never changes: a new version appends one."""

import sqlite3

from shluk.database import Migration
from shluk.library.store.format_5 import give_links_ids, hide_feed_keys
from shluk.library.store.format_7 import appraise_stories, give_topics_a_section
from shluk.stories.read.demo import demo_addresses

APPLICATION_ID = 0x73686C6B  # "shlk"

_VERSION_1 = """
CREATE TABLE facts (name TEXT PRIMARY KEY, value);

CREATE TABLE feeds (
    address TEXT PRIMARY KEY, title TEXT NOT NULL, langs TEXT NOT NULL, groups TEXT NOT NULL,
    spans TEXT NOT NULL, error TEXT NOT NULL, trusted INTEGER NOT NULL, validators TEXT NOT NULL,
    polls INTEGER NOT NULL, failures INTEGER NOT NULL, succeeded REAL, not_before REAL
);

-- `computed` is the story that grouping gave; `story` is that after the owner's corrections.
CREATE TABLE articles (
    key INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE,
    computed INTEGER, story INTEGER, date REAL, date_exact INTEGER NOT NULL,
    lang TEXT NOT NULL, source TEXT NOT NULL, groups TEXT NOT NULL, feed TEXT NOT NULL,
    guid TEXT NOT NULL, url TEXT NOT NULL, digest TEXT NOT NULL,
    score REAL NOT NULL DEFAULT 0, nearest TEXT NOT NULL DEFAULT '', why TEXT,
    copy_of TEXT NOT NULL DEFAULT '', title TEXT NOT NULL, earlier_titles TEXT NOT NULL,
    entities TEXT NOT NULL, text TEXT NOT NULL
);
CREATE INDEX articles_by_date ON articles (date);
CREATE INDEX articles_by_story ON articles (story, lang, source);
CREATE INDEX articles_by_computed ON articles (computed);
CREATE INDEX articles_by_guid ON articles (guid);
CREATE INDEX articles_by_url ON articles (url);
CREATE INDEX articles_by_digest ON articles (digest);

CREATE TABLE vectors (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    article INTEGER NOT NULL UNIQUE REFERENCES articles ON DELETE CASCADE, vector BLOB NOT NULL
);

CREATE VIRTUAL TABLE article_words USING fts5(
    title, text, content=articles, content_rowid=key, tokenize='unicode61 remove_diacritics 2'
);
CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN
    INSERT INTO article_words (rowid, title, text) VALUES (new.key, new.title, new.text);
END;
CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN
    INSERT INTO article_words (article_words, rowid, title, text)
    VALUES ('delete', old.key, old.title, old.text);
END;
CREATE TRIGGER article_changed AFTER UPDATE OF title, text ON articles BEGIN
    INSERT INTO article_words (article_words, rowid, title, text)
    VALUES ('delete', old.key, old.title, old.text);
    INSERT INTO article_words (rowid, title, text) VALUES (new.key, new.title, new.text);
END;

-- A story that has lost all its articles stays as a row, so that its id leads to its successor.
CREATE TABLE stories (
    id INTEGER PRIMARY KEY AUTOINCREMENT, successor INTEGER, size INTEGER NOT NULL DEFAULT 0,
    breadth INTEGER NOT NULL DEFAULT 0, start REAL, end REAL, related TEXT NOT NULL DEFAULT '[]',
    earlier TEXT NOT NULL DEFAULT '[]', centre BLOB, summary TEXT
);
CREATE INDEX stories_by_end ON stories (end, start, breadth, size);

CREATE TABLE corrections (
    id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, story INTEGER NOT NULL,
    title TEXT, description TEXT NOT NULL, made REAL NOT NULL, undone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE pins (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    correction INTEGER NOT NULL REFERENCES corrections, story INTEGER NOT NULL,
    PRIMARY KEY (article, correction)
);

CREATE TABLE watch_lists (name TEXT PRIMARY KEY, search TEXT NOT NULL);

-- Links and folders as they were saved, in order, each with what has become of it.
CREATE TABLE bookmarks (position INTEGER PRIMARY KEY, saved TEXT NOT NULL, state TEXT NOT NULL);
CREATE VIRTUAL TABLE bookmark_words USING fts5(title, text, tokenize='unicode61 remove_diacritics 2');
"""

_VERSION_2 = """
ALTER TABLE articles ADD COLUMN label TEXT NOT NULL DEFAULT '';
ALTER TABLE feeds ADD COLUMN private_hosts TEXT NOT NULL DEFAULT '[]';
ALTER TABLE feeds ADD COLUMN gone INTEGER NOT NULL DEFAULT 0;
ALTER TABLE feeds ADD COLUMN columns TEXT NOT NULL DEFAULT '{}';
-- Story ids are the same in every library, so Atom ids need this too.
INSERT INTO facts VALUES ('identity', lower(hex(randomblob(16))));
-- Until now, only a link's status showed that its host was to be skipped.
INSERT INTO facts
SELECT 'skipped_hosts', json_group_array(DISTINCT substr(rest, 1, instr(rest, '/') - 1)) FROM (
    SELECT replace(replace(substr(url, instr(url, '//') + 2), '?', '/'), '#', '/') || '/' AS rest
    FROM (SELECT trim(json_extract(saved, '$.url')) AS url, state FROM bookmarks)
    WHERE json_extract(state, '$.page.detail') = 'its host is skipped'
);
"""

_VERSION_3 = """
UPDATE bookmarks SET state = json_set(
    json_remove(state, '$.page.passing'), '$.page.temporary', json_extract(state, '$.page.passing')
) WHERE json_type(state, '$.page') IS NOT NULL;

-- An article's `affair` is the one that grouping gave; a story's is that after the corrections.
ALTER TABLE articles ADD COLUMN affair INTEGER;
ALTER TABLE stories ADD COLUMN affair INTEGER;
ALTER TABLE stories ADD COLUMN twins TEXT NOT NULL DEFAULT '[]';
CREATE INDEX stories_by_affair ON stories (affair);
-- An affair without stories stays as a row, so that its id leads to its successor.
CREATE TABLE affairs (
    id INTEGER PRIMARY KEY, successor INTEGER, main INTEGER, names TEXT NOT NULL DEFAULT '{}',
    totals TEXT
);
-- A correction of affairs puts single stories, or all of another affair, into its `affair`.
ALTER TABLE corrections ADD COLUMN affair INTEGER;
ALTER TABLE corrections ADD COLUMN moved_stories TEXT NOT NULL DEFAULT '[]';
ALTER TABLE corrections ADD COLUMN merged_affairs TEXT NOT NULL DEFAULT '[]';
ALTER TABLE corrections ADD COLUMN held_stories TEXT NOT NULL DEFAULT '[]';
INSERT INTO affairs (id, main) SELECT id, id FROM stories WHERE size;
UPDATE stories SET affair = id, twins = related WHERE size;
UPDATE articles SET affair = story;

-- `publisher` is the name that the source counts under. `placed` is true if the owner moved it.
ALTER TABLE articles ADD COLUMN publisher TEXT NOT NULL DEFAULT '';
ALTER TABLE articles ADD COLUMN placed INTEGER NOT NULL DEFAULT 0;
UPDATE articles SET publisher = source;
CREATE INDEX articles_by_publisher ON articles (publisher);
CREATE INDEX articles_by_lang ON articles (lang);
CREATE INDEX articles_by_groups ON articles (groups);

DROP TRIGGER article_added;
DROP TRIGGER article_dropped;
DROP TRIGGER article_changed;
DROP TABLE article_words;
CREATE VIRTUAL TABLE article_stems USING fts5(
    title, text, lang, tokenize='unicode61 remove_diacritics 2'
);
INSERT INTO article_stems (rowid, title, text, lang)
SELECT key, stems(title, lang), stems(text, lang), lang FROM articles;
CREATE TRIGGER article_added AFTER INSERT ON articles BEGIN
    INSERT INTO article_stems (rowid, title, text, lang)
    VALUES (new.key, stems(new.title, new.lang), stems(new.text, new.lang), new.lang);
END;
CREATE TRIGGER article_dropped AFTER DELETE ON articles BEGIN
    DELETE FROM article_stems WHERE rowid = old.key;
END;
CREATE TRIGGER article_changed AFTER UPDATE OF title, text, lang ON articles BEGIN
    UPDATE article_stems
    SET title = stems(new.title, new.lang), text = stems(new.text, new.lang), lang = new.lang
    WHERE rowid = new.key;
END;

-- The owner's name for a story, as the corrections that stand have it.
ALTER TABLE stories ADD COLUMN name TEXT;
CREATE INDEX stories_by_name ON stories (name) WHERE name IS NOT NULL;
UPDATE stories SET name = (
    SELECT title FROM corrections WHERE story = stories.id AND title IS NOT NULL AND NOT undone
    ORDER BY id DESC
) WHERE id IN (SELECT story FROM corrections);

-- A correction holds only what was asked for: see StoryCorrection. Until now it pinned every
-- article of the stories that it touched, so what it changed is found by comparing with before.
ALTER TABLE corrections ADD COLUMN others TEXT NOT NULL DEFAULT '[]';
ALTER TABLE corrections ADD COLUMN last_article INTEGER NOT NULL DEFAULT 0;
CREATE TABLE corrected_articles (
    correction INTEGER NOT NULL REFERENCES corrections,
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    role TEXT NOT NULL, PRIMARY KEY (article, correction, role)
);
INSERT INTO corrected_articles
SELECT correction, article, CASE
    WHEN pinned != target THEN 'seen'
    WHEN earlier = target THEN iif(computed = target, 'anchor', 'seen')
    WHEN kind = 'rename' THEN 'anchor'
    WHEN kind = 'merge' AND earlier != computed THEN 'seen'
    ELSE 'chosen'
END FROM (
    SELECT correction, article, kind, computed, pins.story AS pinned, corrections.story AS target,
    coalesce((
        SELECT old.story FROM pins AS old JOIN corrections AS made ON made.id = old.correction
        WHERE old.article = pins.article AND made.id < pins.correction AND NOT made.undone
        ORDER BY made.id DESC
    ), computed) AS earlier
    FROM pins JOIN corrections ON corrections.id = correction JOIN articles ON key = article
    WHERE NOT undone
);
UPDATE corrections SET last_article = coalesce(
    (SELECT max(article) FROM pins WHERE correction = corrections.id), 0
);
-- The description of a merge reads "Merged s2, s3 into s1".
UPDATE corrections SET title = NULL,
others = '[' || replace(substr(description, 8, instr(description, ' into ') - 8), 's', '') || ']'
WHERE kind = 'merge';
-- That of a split reads "Split 2 articles off s1 as s4". CAST takes the leading number.
UPDATE corrections SET others = json_array(
    CAST(substr(description, instr(description, ' off s') + 6) AS INTEGER)
) WHERE kind = 'split';
INSERT INTO corrected_articles
SELECT correction, article, 'anchor' FROM corrected_articles JOIN corrections ON id = correction
WHERE kind = 'split' AND role = 'chosen';
UPDATE corrections SET description = description || coalesce(
    (SELECT ' “' || json_extract(summary, '$.title') || '”' FROM stories WHERE id = story), ''
) WHERE kind != 'rename';
DROP TABLE pins;
"""

_VERSION_4 = """
-- Queries now have a syntax. One that breaks it keeps its words, which were all that counted.
UPDATE watch_lists
SET search = json_set(search, '$.query', readable_query(json_extract(search, '$.query')));
-- The trigger indexes these again, with their plain spellings.
UPDATE articles SET title = title WHERE title || text GLOB '*[łøđœæŁØĐŒÆ]*';

-- A page's text goes by its address. A link's own words are searched where they stand.
CREATE VIRTUAL TABLE bookmark_pages USING fts5(url UNINDEXED, text, tokenize='unicode61 remove_diacritics 2');
INSERT INTO bookmark_pages
SELECT url, max(text) FROM bookmark_words JOIN (
    SELECT json_extract(saved, '$.url') AS url, row_number() OVER (ORDER BY position) - 1 AS number
    FROM bookmarks WHERE json_type(saved, '$.url') IS NOT NULL
) ON number = bookmark_words.rowid GROUP BY url;
DROP TABLE bookmark_words;
-- `before` holds what the edit changed: rows of `bookmarks`, their number, and facts.
CREATE TABLE bookmark_edits (
    id INTEGER PRIMARY KEY AUTOINCREMENT, description TEXT NOT NULL, made REAL NOT NULL, before TEXT NOT NULL
);

-- True if it came with its source's first harvest, and so was no news to the library.
ALTER TABLE articles ADD COLUMN backlog INTEGER NOT NULL DEFAULT 0;
-- A topic is a watch list, or the stories that spread fast. Its known articles were there before it,
-- or were `told` in one of its alerts. Its known stories are those that they were in then.
CREATE TABLE alert_topics (id INTEGER PRIMARY KEY AUTOINCREMENT, name TEXT NOT NULL UNIQUE);
CREATE TABLE known_articles (
    topic INTEGER NOT NULL REFERENCES alert_topics ON DELETE CASCADE,
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE, told INTEGER NOT NULL,
    PRIMARY KEY (article, topic)
) WITHOUT ROWID;
CREATE TABLE known_stories (
    topic INTEGER NOT NULL REFERENCES alert_topics ON DELETE CASCADE, story INTEGER NOT NULL,
    PRIMARY KEY (topic, story)
) WITHOUT ROWID;
CREATE TABLE alerts (id INTEGER PRIMARY KEY AUTOINCREMENT, made REAL NOT NULL, content TEXT NOT NULL);
-- A target is known by a hash, since its address holds a password. It is owed all from `first_alert`.
CREATE TABLE alert_targets (
    digest TEXT PRIMARY KEY, kind TEXT NOT NULL, label TEXT NOT NULL,
    first_alert INTEGER NOT NULL, busy_until REAL
);
-- The last attempt. An empty error is a success.
CREATE TABLE alert_deliveries (
    alert INTEGER NOT NULL REFERENCES alerts, target TEXT NOT NULL REFERENCES alert_targets,
    error TEXT NOT NULL, PRIMARY KEY (alert, target)
);
"""

_VERSION_5 = """
-- An undated article counts at the time when it was added.
ALTER TABLE articles ADD COLUMN added REAL;
UPDATE articles SET added = CAST(strftime('%s') AS REAL) WHERE date IS NULL;
ALTER TABLE articles ADD COLUMN time REAL GENERATED ALWAYS AS (coalesce(date, added));
CREATE INDEX articles_by_time ON articles (time);

-- Grouping and corrections number clusters: an article's `computed` and `affair`, and a correction's
-- `story`, `others` and `affair`. The id that is shown stands for a cluster, unless it has retired.
ALTER TABLE stories ADD COLUMN cluster INTEGER;
ALTER TABLE affairs ADD COLUMN cluster INTEGER;
ALTER TABLE corrections ADD COLUMN shown INTEGER;
UPDATE stories SET cluster = iif(size, id, NULL), affair = iif(size, affair, NULL);
UPDATE affairs SET cluster = id WHERE main;
UPDATE corrections SET shown = coalesce(affair, story);
CREATE INDEX stories_by_cluster ON stories (cluster);
CREATE INDEX affairs_by_cluster ON affairs (cluster);
DROP INDEX articles_by_computed;
CREATE INDEX articles_by_computed ON articles (computed, story);

CREATE TABLE displaced_ids (
    correction INTEGER NOT NULL REFERENCES corrections ON DELETE CASCADE, level TEXT NOT NULL,
    cluster INTEGER NOT NULL, number INTEGER NOT NULL, PRIMARY KEY (correction, level, cluster)
) WITHOUT ROWID;

-- What a retired id of `stories` or `affairs` last had. It leads to where most of that is now.
CREATE TABLE former_articles (
    level TEXT NOT NULL, number INTEGER NOT NULL,
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE,
    PRIMARY KEY (level, number, article)
) WITHOUT ROWID;
CREATE INDEX former_articles_by_article ON former_articles (article);
INSERT INTO former_articles
SELECT 'stories', stories.id, key FROM stories JOIN articles ON computed = stories.id WHERE NOT size
UNION SELECT 'affairs', affairs.id, key FROM articles JOIN affairs ON affair = affairs.id WHERE main IS NULL
UNION SELECT 'stories', story, article FROM corrections JOIN corrected_articles ON correction = corrections.id
WHERE story IN (SELECT id FROM stories WHERE NOT size) AND kind LIKE 'split%'
GROUP BY correction, article HAVING max(role = 'chosen') = (kind = 'split');
-- A merged id no longer had what its merge did not see.
DELETE FROM former_articles WHERE level = 'stories' AND EXISTS (
    SELECT 1 FROM corrections, json_each(others) WHERE kind = 'merge' AND NOT undone AND value = number
    AND article NOT IN (
        SELECT article FROM corrected_articles WHERE correction = corrections.id AND role = 'seen'
    )
    AND article <= last_article
);
-- Others too may have left before. So an id that led to any of them keeps just these, and one
-- without any takes the articles of the story that it led to.
CREATE TEMP TABLE leads AS WITH RECURSIVE found (level, number, story, affair) AS (
    SELECT 'stories', id, id, NULL FROM stories UNION SELECT 'affairs', id, main, id FROM affairs
    UNION SELECT level, number, successor, NULL FROM found JOIN stories ON id = story WHERE NOT size
    UNION SELECT level, number, next.main, next.id FROM found
    JOIN affairs AS old ON old.id = affair AND old.main IS NULL
    JOIN affairs AS next ON next.id = old.successor
) SELECT * FROM found;
CREATE INDEX temp.leads_by_number ON leads (level, number);
CREATE TEMP TABLE reached AS SELECT level, number, article
FROM former_articles JOIN leads USING (level, number)
JOIN articles ON key = article JOIN stories ON stories.id = articles.story
WHERE iif(level = 'stories', leads.story = articles.story, leads.affair = stories.affair);
DELETE FROM former_articles WHERE (level, number) IN (SELECT level, number FROM reached);
INSERT INTO former_articles SELECT * FROM reached;
DROP TABLE reached;
INSERT INTO former_articles SELECT level, number, key FROM leads JOIN articles USING (story)
WHERE number != coalesce(leads.affair, story) AND NOT EXISTS (
    SELECT 1 FROM former_articles AS known WHERE known.level = leads.level AND known.number = leads.number
);

-- By computed cluster, those that came close to it. Each is known by an article, so it needs no id.
CREATE TABLE near_misses (
    kind TEXT NOT NULL, cluster INTEGER NOT NULL, articles TEXT NOT NULL, PRIMARY KEY (cluster, kind)
) WITHOUT ROWID;
INSERT INTO near_misses SELECT kind, id, (
    SELECT json_group_array(coalesce(
        (SELECT min(key) FROM articles WHERE computed = value),
        (SELECT min(key) FROM leads JOIN articles USING (story) WHERE level = 'stories' AND number = value)
    )) FROM json_each(others)
) FROM (
    SELECT 'related' AS kind, id, related AS others FROM stories
    UNION ALL SELECT 'twins', id, twins FROM stories
) WHERE others != '[]';
DROP TABLE leads;
ALTER TABLE stories DROP COLUMN related;
ALTER TABLE stories DROP COLUMN twins;
ALTER TABLE stories DROP COLUMN successor;
ALTER TABLE affairs DROP COLUMN successor;

-- The languages and source groups of what was pruned from an article's story, or from a twin of that.
CREATE TABLE pruned_nearby (
    article INTEGER NOT NULL REFERENCES articles ON DELETE CASCADE, name TEXT NOT NULL,
    same_story INTEGER NOT NULL, PRIMARY KEY (article, name, same_story)
) WITHOUT ROWID;

-- Until its first check, a topic has the key of the last article that came before it.
ALTER TABLE alert_topics ADD COLUMN past INTEGER;
-- `stalls` counts the rounds in which its failure kept others waiting. For `handed_on`, see `debts`.
CREATE TABLE alert_debts (
    target TEXT NOT NULL REFERENCES alert_targets,
    alert INTEGER NOT NULL REFERENCES alerts ON DELETE CASCADE, paid INTEGER NOT NULL DEFAULT 0,
    error TEXT NOT NULL DEFAULT '', stalls INTEGER NOT NULL DEFAULT 0,
    handed_on INTEGER NOT NULL DEFAULT 0, PRIMARY KEY (alert, target)
);
CREATE INDEX unpaid_debts ON alert_debts (target) WHERE NOT paid;
-- An alert that was never tried there is most likely one of a target that was given up.
INSERT INTO alert_debts (target, alert, paid, error, handed_on)
SELECT digest, id, error IS '', coalesce(error, ''), 2 * (error IS NULL AND (
    id IN (SELECT alert FROM alert_deliveries) OR made < strftime('%s', 'now', '-7 days') + 0
)) FROM alert_targets JOIN alerts ON id >= first_alert
LEFT JOIN alert_deliveries ON alert = id AND target = digest;
DROP TABLE alert_deliveries;
-- A target's debts are recorded up to `last_alert`. It is `in_use` if the last round had it.
ALTER TABLE alert_targets ADD COLUMN last_alert INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alert_targets ADD COLUMN in_use INTEGER NOT NULL DEFAULT 0;
ALTER TABLE alert_targets DROP COLUMN first_alert;
ALTER TABLE alert_targets DROP COLUMN busy_until;
UPDATE alert_targets SET last_alert = (SELECT coalesce(max(id), 0) FROM alerts),
in_use = digest IN (SELECT target FROM alert_debts WHERE NOT paid AND NOT handed_on);
INSERT INTO facts SELECT 'last_watched_alert', coalesce(max(id), 0) FROM alerts;

-- A folder keeps its id when it is renamed or moved. A row may outlast the folder's last link.
CREATE TABLE folders (id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE);
-- The folders of the first export. The id is its position among them and the links, and `folder`
-- is what it has become, if it stays in the tree.
CREATE TABLE saved_folders (id INTEGER PRIMARY KEY, saved TEXT NOT NULL, folder INTEGER);
CREATE TABLE links (
    id INTEGER PRIMARY KEY AUTOINCREMENT, position INTEGER NOT NULL, url TEXT NOT NULL,
    archived TEXT NOT NULL, folder INTEGER NOT NULL, suggestions TEXT NOT NULL, merged_into INTEGER,
    binned INTEGER NOT NULL, saved TEXT NOT NULL, state TEXT NOT NULL, page TEXT NOT NULL
);
CREATE INDEX links_by_position ON links (position);
CREATE INDEX links_by_url ON links (url);
CREATE INDEX links_by_archived ON links (archived);
CREATE INDEX links_by_folder ON links (folder, binned, merged_into);
CREATE INDEX links_with_suggestions ON links (suggestions) WHERE suggestions != '[]';
"""

_VERSION_6 = """
ALTER TABLE articles ADD COLUMN invented INTEGER NOT NULL DEFAULT 0;
CREATE INDEX invented_articles ON articles (story) WHERE invented;
-- The time of a story's first report, if that is known.
ALTER TABLE stories ADD COLUMN first REAL;
UPDATE stories SET first = json_extract(summary, '$.first[3]'), summary = json_remove(summary, '$.first[3]');
-- Each fact is one row, and its times are seconds like all others.
REPLACE INTO facts SELECT 'encoder', json_array(value, (SELECT value FROM facts WHERE name = 'encoder'))
FROM facts WHERE name = 'encoder_name';
INSERT INTO facts SELECT 'regrouped', json_array(clock, value) FROM facts,
(SELECT value AS clock FROM facts WHERE name = 'regrouped_clock') WHERE name = 'regrouped_article';
DELETE FROM facts WHERE name IN ('encoder_name', 'regrouped_clock', 'regrouped_article');
"""


_VERSION_7 = """
ALTER TABLE articles ADD COLUMN categories TEXT NOT NULL DEFAULT '[]';
-- The chance that its headline tells its story's event.
ALTER TABLE articles ADD COLUMN merit REAL NOT NULL DEFAULT 0;
ALTER TABLE stories ADD COLUMN section TEXT;
"""

_VERSION_8 = """
CREATE TABLE standing_briefings (name TEXT PRIMARY KEY, terms TEXT NOT NULL);
-- `address` may hold a password. One address with several mailboxes has a row for each.
CREATE TABLE recipients (
    briefing TEXT NOT NULL REFERENCES standing_briefings ON DELETE CASCADE, digest TEXT NOT NULL,
    address TEXT NOT NULL, label TEXT NOT NULL, served REAL NOT NULL, mark TEXT, sent REAL,
    error TEXT NOT NULL, PRIMARY KEY (briefing, digest)
);
"""

_VERSION_9 = """
CREATE INDEX new_links ON links (binned, merged_into) WHERE json_extract(state, '$.is_new');
CREATE INDEX unchecked_links ON links (binned) WHERE json_extract(page, '$.checked') IS NULL;
CREATE INDEX articles_by_source ON articles (source, publisher);
CREATE VIRTUAL TABLE indexed_stems USING fts5vocab(article_stems, row);
-- The index now has the plain spelling of these letters too.
UPDATE articles SET title = title WHERE title || text GLOB '*[ðþħıİÐÞĦ]*';
UPDATE watch_lists
SET search = json_set(search, '$.query', readable_query(json_extract(search, '$.query')));
"""


def _mark_demo(db: sqlite3.Connection) -> None:
    db.executemany("UPDATE articles SET invented = TRUE WHERE url = ?", zip(demo_addresses()))


MIGRATIONS: tuple[Migration, ...] = (
    _VERSION_1,
    _VERSION_2,
    _VERSION_3,
    _VERSION_4,
    (_VERSION_5, give_links_ids, hide_feed_keys),
    (_VERSION_6, _mark_demo),
    (_VERSION_7, appraise_stories, give_topics_a_section),
    _VERSION_8,
    _VERSION_9,
)
