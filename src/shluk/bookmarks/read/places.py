"""Where each browser keeps its profiles."""

import os
from collections.abc import Iterator
from pathlib import Path

# Patterns for the folder of all profiles, on Linux, macOS and Windows.
# The first part of each is a key of `_base_folders`.
PLACES = {
    "firefox": (
        "home/.mozilla/firefox",
        "config/mozilla/firefox",
        "home/snap/firefox/common/.mozilla/firefox",
        "home/snap/firefox/common/.config/mozilla/firefox",
        "flatpak/org.mozilla.firefox/.mozilla/firefox",
        "flatpak/org.mozilla.firefox/config/mozilla/firefox",
        "mac/Firefox",
        "roaming/Mozilla/Firefox",
        "local/Packages/Mozilla.Firefox_*/LocalCache/Roaming/Mozilla/Firefox",
    ),
    "chrome": (
        "config/google-chrome*",
        "flatpak/com.google.Chrome/config/google-chrome",
        "mac/Google/Chrome*",
        "local/Google/Chrome*/User Data",
    ),
    "chromium": (
        "config/chromium",
        "home/snap/chromium/common/chromium",
        "flatpak/org.chromium.Chromium/config/chromium",
        "mac/Chromium",
        "local/Chromium/User Data",
    ),
    "edge": (
        "config/microsoft-edge*",
        "flatpak/com.microsoft.Edge/config/microsoft-edge",
        "mac/Microsoft Edge*",
        "local/Microsoft/Edge*/User Data",
    ),
    "brave": (
        "config/BraveSoftware/Brave-Browser*",
        "home/snap/brave/current/.config/BraveSoftware/Brave-Browser",
        "flatpak/com.brave.Browser/config/BraveSoftware/Brave-Browser",
        "mac/BraveSoftware/Brave-Browser*",
        "local/BraveSoftware/Brave-Browser*/User Data",
    ),
    "vivaldi": (
        "config/vivaldi*",
        "home/snap/vivaldi/current/.config/vivaldi",
        "flatpak/com.vivaldi.Vivaldi/config/vivaldi",
        "mac/Vivaldi",
        "local/Vivaldi/User Data",
    ),
    "opera": (
        "config/opera*",
        "home/snap/opera*/current/.config/opera*",
        "flatpak/com.opera.*/config/opera*",
        "mac/com.operasoftware.Opera*",
        "roaming/Opera Software/Opera*",
    ),
    "safari": ("home/Library/Safari",),
}


def data_folders(browser: str) -> Iterator[Path]:
    """The folders on this machine that may hold the browser's profiles."""
    bases = _base_folders()
    for place in PLACES[browser]:
        start, _, pattern = place.partition("/")
        for base in bases[start]:
            yield from sorted(base.glob(pattern))


def _base_folders() -> dict[str, list[Path]]:
    home = Path.home()
    return {
        "home": [home],
        "config": [*_from_environment("CHROME_CONFIG_HOME", "XDG_CONFIG_HOME"), home / ".config"],
        "flatpak": [home / ".var/app"],
        "mac": [home / "Library/Application Support"],
        "roaming": [*_from_environment("APPDATA"), home / "AppData/Roaming"],
        "local": [*_from_environment("LOCALAPPDATA"), home / "AppData/Local"],
    }


def _from_environment(*variables: str) -> list[Path]:
    return [Path(os.environ[name]) for name in variables if os.environ.get(name)]
