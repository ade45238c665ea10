"""Finding a browser's profiles, and the files that hold their bookmarks."""

import configparser
import json
import os
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from pathlib import Path

from shluk.bookmarks.read.places import data_folders
from shluk.errors import InputError, UsageError
from shluk.formats.read.cells import cell_text
from shluk.progress import log

# A signed-in Chromium profile keeps the account's bookmarks apart from the device's.
CHROMIUM_FILES = ("Bookmarks", "AccountBookmarks")


@dataclass(frozen=True)
class Profile:
    name: str
    folder: Path
    # The browser itself would open it.
    is_default: bool = False

    @property
    def files(self) -> list[Path]:
        names = ("places.sqlite", "Bookmarks.plist", *CHROMIUM_FILES)
        return [self.folder / name for name in names if os.path.isfile(self.folder / name)]  # noqa: PTH113 (never raises)

    @property
    def encrypted_only(self) -> list[str]:
        """The names of encrypted bookmark files that have no readable counterpart."""
        # Files without the 2 are left over from a trial, unless there is nothing else.
        ending = "2" if self.files else "*"
        return [
            path.name
            for name in CHROMIUM_FILES
            if self.folder / name not in self.files
            for path in self.folder.glob(f"Encrypted{name}{ending}")
        ]

    @property
    def last_change(self) -> float:
        changed = (path for file in self.files for path in self.folder.glob(f"{file.name}*"))
        return max(map(os.path.getmtime, changed), default=0)

    def is_called(self, name: str) -> bool:
        return name.casefold() in (self.name.casefold(), self.folder.name.casefold())


def browser_files(browser: str, profile_name: str = "") -> list[Path]:
    """The bookmark files of a profile, by its name or folder, or else of the browser's default."""
    profiles = _profiles(browser)
    if not profiles and browser == "chrome":
        profiles = _profiles("chromium")
    if profile_name:
        by_path = Profile(profile_name, Path(profile_name).expanduser())
        if by_path.files:
            profiles.append(by_path)
    if not profiles:
        hint = " On macOS, the terminal needs Full Disk Access." if browser == "safari" else ""
        raise InputError(
            f"No bookmarks of {browser} were found under {Path.home()}.{hint} "
            "Export them and pass that file."
        )
    fitting = profiles
    if profile_name:
        fitting = [profile for profile in profiles if profile.is_called(profile_name)]
    if not fitting:
        names = ", ".join(profile.name for profile in profiles)
        raise UsageError(
            f"--profile {profile_name}: {browser} has no such profile. It has: {names}."
        )
    chosen = max(fitting, key=lambda profile: (profile.is_default, profile.last_change))
    if chosen.encrypted_only:
        raise InputError(
            f"{chosen.folder} keeps bookmarks encrypted, in {', '.join(chosen.encrypted_only)}. "
            "In the browser's bookmark manager, choose Export bookmarks, and pass that file."
        )
    log.info("Reading the profile %s: %s.", chosen.name, ", ".join(map(str, chosen.files)))
    for other in profiles:
        if other.folder != chosen.folder:
            log.info("Another profile, which --profile picks: %s (%s)", other.name, other.folder)
    return chosen.files


def note_unread_twins(paths: Collection[Path]) -> None:
    """Warn if a profile's `Bookmarks` is named without the account's file beside it, or the reverse."""
    for path in paths:
        if path.name not in CHROMIUM_FILES:
            continue
        for name in CHROMIUM_FILES:
            twin = path.with_name(name)
            if twin not in paths and twin.is_file():
                log.warning("%s holds more of this profile's bookmarks. Pass it too.", twin)


def _profiles(browser: str) -> list[Profile]:
    """The browser's profiles that have bookmarks."""
    profiles_in = _firefox_profiles if browser == "firefox" else _chromium_profiles
    by_folder: dict[Path, Profile] = {}
    for top in data_folders(browser):
        for profile in profiles_in(top):
            by_folder.setdefault(profile.folder, profile)
    return [profile for profile in by_folder.values() if profile.files or profile.encrypted_only]


def _firefox_profiles(top: Path) -> Iterator[Profile]:
    listing = configparser.ConfigParser(interpolation=None, strict=False)
    try:
        listing.read([top / "installs.ini", top / "profiles.ini"], encoding="utf-8-sig")
    except (configparser.Error, UnicodeError):
        log.warning("%s: its list of profiles is damaged.", top)
    sections = [listing[name] for name in listing.sections()]
    # An installation's own default overrules the older Default=1.
    defaults = [section["Default"] for section in sections if section.get("Default", "1") != "1"]
    for section in sections:
        if "Path" not in section:
            continue
        path = section["Path"]
        is_default = path in defaults if defaults else section.get("Default") == "1"
        yield Profile(section.get("Name", path), top / path, is_default)
    default_folders = [top / path for path in defaults]
    # Firefox's newer profile manager does not list all of its profiles there.
    for file in sorted([*top.glob("*/places.sqlite"), *top.glob("Profiles/*/places.sqlite")]):
        yield Profile(file.parent.name, file.parent, file.parent in default_folders)


def _chromium_profiles(top: Path) -> Iterator[Profile]:
    try:
        state = json.loads((top / "Local State").read_bytes())["profile"]
        names = {key: cell_text(info.get("name")) for key, info in state["info_cache"].items()}
        last_used = state.get("last_used") or "Default"
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        names, last_used = {}, ""
    folders = [top]  # Opera and Safari may have no folder for their one profile
    for pattern in ("*/", "_side_profiles/*/", "_side_profiles/*/Default/"):
        folders += sorted(top.glob(pattern))
    for folder in folders:
        key = folder.relative_to(top).as_posix()
        yield Profile(names.get(key) or folder.name, folder, key == last_used)
