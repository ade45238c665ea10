"""Where each browser keeps its own bookmarks."""

import os
from pathlib import Path

from shluk.errors import InputError
from shluk.progress import log

# Patterns below the home folder, on Linux, macOS and Windows.
PLACES = {
    "firefox": (
        ".mozilla/firefox/*/places.sqlite",
        ".config/mozilla/firefox/*/places.sqlite",
        "snap/firefox/common/.mozilla/firefox/*/places.sqlite",
        ".var/app/org.mozilla.firefox/.mozilla/firefox/*/places.sqlite",
        "Library/Application Support/Firefox/Profiles/*/places.sqlite",
        "AppData/Roaming/Mozilla/Firefox/Profiles/*/places.sqlite",
    ),
    "chrome": (
        ".config/google-chrome/*/Bookmarks",
        ".config/chromium/*/Bookmarks",
        "snap/chromium/common/chromium/*/Bookmarks",
        "Library/Application Support/Google/Chrome/*/Bookmarks",
        "AppData/Local/Google/Chrome/User Data/*/Bookmarks",
    ),
    "edge": (
        ".config/microsoft-edge/*/Bookmarks",
        "Library/Application Support/Microsoft Edge/*/Bookmarks",
        "AppData/Local/Microsoft/Edge/User Data/*/Bookmarks",
    ),
    "safari": ("Library/Safari/Bookmarks.plist",),
}


def browser_file(browser: str) -> Path:
    """The file of the profile that was used last."""
    found = [path for pattern in PLACES[browser] for path in Path.home().glob(pattern)]
    if not found:
        hint = " On macOS, the terminal needs Full Disk Access for this." * (browser == "safari")
        raise InputError(
            f"No bookmarks of {browser} were found under {Path.home()}.{hint} Export them and pass that file."
        )
    chosen = max(
        found, key=lambda path: max(map(os.path.getmtime, path.parent.glob(f"{path.name}*")))
    )
    log.info("Reading %s.", chosen)
    for other in found:
        if other != chosen:
            log.info("Another profile, which you can pass as a file: %s", other)
    return chosen
