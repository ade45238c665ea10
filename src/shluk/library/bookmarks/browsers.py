"""The browsers that are paired with a library, and what it does for them. It keeps none of their links."""

import hashlib
import secrets
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from shluk.bookmarks.in_place.collection import bookmark_of
from shluk.bookmarks.in_place.offer import Offer, offer_for, saved_by_hand
from shluk.bookmarks.in_place.propose import Proposal, Wishes, propose
from shluk.bookmarks.in_place.tree import Node, Tree
from shluk.bookmarks.records import PlacedLink
from shluk.bookmarks.settings import BookmarkSettings
from shluk.bookmarks.sort import check_bookmark_settings, for_bookmarks, opened_encoding
from shluk.encode.encoder import Encoder
from shluk.errors import NotFoundError
from shluk.fetch.records import Page, Status
from shluk.library.search.links import LinkSearch
from shluk.library.skipping import with_skipped_hosts
from shluk.library.store import bookmarks as store
from shluk.library.store import facts
from shluk.library.store.facts import Pairing
from shluk.library.store.file import LibraryFile


class Browsers:
    def __init__(
        self, file: LibraryFile, settings: BookmarkSettings, encoder: Encoder | None
    ) -> None:
        self._file, self._encoder = file, encoder
        self._settings = replace(for_bookmarks(settings), keep=())
        self.finder = LinkSearch()

    def pairings(self) -> list[Pairing]:
        return facts.PAIRINGS.of(self._file)

    def pair(self) -> str:
        """A new token."""
        token = secrets.token_hex(16)
        with self._file.writing():
            facts.PAIRINGS.set(self._file, [*self.pairings(), Pairing(_digest(token), time.time())])
        return token

    def revoke(self, digest: str) -> None:
        with self._file.writing():
            paired = self.pairings()
            kept = [pairing for pairing in paired if pairing.digest != digest]
            if kept == paired:
                raise NotFoundError("There is no such pairing.")
            facts.PAIRINGS.set(self._file, kept)

    def admits(self, token: str) -> bool:
        return _digest(token) in (pairing.digest for pairing in self.pairings())

    def propose(self, tree: Tree, wishes: Wishes, *, file_new: bool, download: bool) -> Proposal:
        settings = replace(
            with_skipped_hosts(self._file, self._settings),
            file_new=file_new,
            folders=None if file_new else self._settings.folders,
            offline=self._settings.offline or not download,
        )
        check_bookmark_settings(settings)
        # A browser has no such mark, so an export of the same links is all that can tell.
        with self._file.snapshot():
            marked = store.load(self._file).original.bookmarks
        private = frozenset(link.url for link in marked if link.private)
        return propose(tree, replace(wishes, private=private), settings, self._encoder)

    def offer(self, tree: Tree, created: Sequence[str], kept: Sequence[str]) -> Offer | None:
        link = saved_by_hand(tree, created, now=time.time() * 1000)
        return link and offer_for(tree, link, kept, self._settings, self._encoder)

    def search(self, tree: Tree, query: str) -> list[Node]:
        """The links that match, the best first."""
        bookmarks = (bookmark_of(tree, link) for link in tree.links)
        links = [
            PlacedLink(bookmark, bookmark.folder, Page(Status.NOT_FETCHED), 1)
            for bookmark in bookmarks
        ]
        encoding = partial(opened_encoding, self._settings, self._encoder)
        found = self.finder.best_first(query, links, tree.stamp, encoding)
        return [tree.links[number] for number in found]


def _digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()
