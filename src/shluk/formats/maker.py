"""How a document says that shluk made it, each in the place that its format has for that."""

import io
import zipfile
import zlib

MAKER = "shluk"
HTML_MAKER = f'<meta name="generator" content="{MAKER}">'
MARKDOWN_MAKER = f"\n<!-- generator: {MAKER} -->\n"
ATOM_ID_PREFIX = f"urn:{MAKER}:"
START_BYTES = 2000


def is_made_by_shluk(data: bytes) -> bool:
    start = data[:START_BYTES]
    if start.startswith(b"PK"):
        return f"lastModifiedBy>{MAKER}<".encode() in _workbook_properties(data)
    if start.startswith(b"<"):
        return HTML_MAKER.encode() in start or f"<id>{ATOM_ID_PREFIX}".encode() in start
    return data.endswith(MARKDOWN_MAKER.encode())


def _workbook_properties(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)).open("docProps/core.xml") as properties:
            return properties.read(START_BYTES)
    except (KeyError, zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, OSError, ValueError):
        return b""
