"""Writing out the packaged browser extension."""

from pathlib import Path

from shluk.errors import UsageError
from shluk.formats.write.html import SHARED_FOLDER
from shluk.formats.write.output import preparing_folder, write_file
from shluk.paths import EXTENSION

LOADING_ADVICE = (
    "Chrome, Edge, Brave and their kin: open chrome://extensions, turn on Developer mode, "
    "press Load unpacked, and choose the folder.",
    "Firefox: open about:debugging#/runtime/this-firefox, press Load Temporary Add-on, and choose "
    "manifest.json in the folder. Firefox wants that again after each restart.",
)


def write_extension(folder: Path) -> None:
    """Into a new or empty folder, or over an earlier copy."""
    manifest = folder / "manifest.json"
    with preparing_folder(folder):
        is_shluks = manifest.is_file() and b'"name": "shluk"' in manifest.read_bytes()
        if not is_shluks and any(folder.iterdir()):
            raise UsageError(
                f"{folder} holds other files. Choose a new or empty folder with --out."
            )
    files = [EXTENSION / manifest.name, *EXTENSION.iterdir(), SHARED_FOLDER / "style.css"]
    for file in dict.fromkeys(files):
        write_file(folder / file.name, [file.read_bytes()])
