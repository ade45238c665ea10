"""What a file is, for the message that says why it is not read."""

import io
import re
import zipfile

ZIP_MAGIC = b"PK\x03\x04"
WORD = "a Word document"
WORKBOOK = "a workbook"
ZIP = "a ZIP archive"
RTF = "an RTF document"
PDF = "a PDF"
_BY_START = {
    rb"\s{0,20}%PDF": PDF,
    rb"(?:\xef\xbb\xbf)?\s{0,20}\{\\rtf": RTF,
    rb"\xd0\xcf\x11\xe0": "a file of an old Word, Excel or Outlook, or one with a password",
    rb"!BDN": "an Outlook data file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF....WEBP": "a picture",
    rb"Rar!\x1a|7z\xbc\xaf|\x28\xb5\x2f\xfd": "packed in a format that shluk does not unpack",
    rb"SQLite format 3": "a database",
}
# An office document is a ZIP file that has one of these members.
_BY_MEMBER = {
    r"word/document\d*\.xml": WORD,
    r"xl/.*": WORKBOOK,
    r"ppt/.*": "a presentation",
    r"META-INF/container\.xml": "an e-book",
    r"META-INF/manifest\.xml": "an OpenDocument file",
}


def kind_of_file(data: bytes) -> str:
    """Empty for text, and for what is not known."""
    if not data.startswith(ZIP_MAGIC):
        return next((kind for start, kind in _BY_START.items() if re.match(start, data, re.S)), "")
    try:
        members = zipfile.ZipFile(io.BytesIO(data)).namelist()
    except (zipfile.BadZipFile, OSError, ValueError, RuntimeError, EOFError):
        return ZIP  # its reader says what is wrong with it
    kinds = (
        kind for name, kind in _BY_MEMBER.items() if any(re.fullmatch(name, m) for m in members)
    )
    return next(kinds, ZIP)
