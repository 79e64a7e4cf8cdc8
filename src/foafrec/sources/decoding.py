"""From the bytes of a file, as it was saved or served, to UTF-8 text."""

import io
import re
from codecs import BOM_UTF8, BOM_UTF16_BE, BOM_UTF16_LE

from foafrec.errors import Refused, Unreadable

UTF16_MARKS = (BOM_UTF16_LE, BOM_UTF16_BE)
_GZIP = b"\x1f\x8b"
_OTHER_KINDS = {
    rb"PK\x03\x04": "a workbook or a ZIP archive",
    rb"\xd0\xcf\x11\xe0": "an old Office workbook or document",
    rb"(?s:.{257})ustar[\0 ]": "a tar archive",
    rb"7z\xbc\xaf": "a 7-Zip archive",
    rb"Rar!\x1a": "a RAR archive",
    rb"BZh\d1AY": "compressed with bzip2",
    rb"\xfd7zXZ": "compressed with xz",
    rb"\x28\xb5\x2f\xfd": "compressed with Zstandard",
    _GZIP: "compressed twice",
    rb"%PDF-": "a PDF",
    rb"\{\\rtf": "a rich text document",
    rb"SQLite format 3\0": "an SQLite database",
    rb"PAR1\x15": "a Parquet file",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a": "an image",
}
_OTHER_KIND = re.compile(b"|".join(b"(%b)" % signature for signature in _OTHER_KINDS))
_CHARSET = re.compile(r""";\s*charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
_DECLARES_ENCODING = re.compile(rb"\s*+<\?xml[^>]*encoding")


def unpacked(body: bytes, max_bytes: int) -> bytes:
    """What a gzipped file holds, if that is within the limit. Any other file is given back as it is."""
    if not body.startswith(_GZIP):
        return body
    import gzip
    import zlib

    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(body)).read(max_bytes + 1)
    except (OSError, EOFError, zlib.error) as error:
        raise Unreadable(f"It is a gzip file that is damaged or cut short ({error}).") from None
    if len(body) > max_bytes:
        raise Refused(f"Unpacked, it is larger than the limit of {max_bytes:,} bytes.")
    return body


def other_kind(body: bytes) -> str:
    """What the file is, such as "a PDF", if it is of a well-known kind that is not plain text."""
    found = _OTHER_KIND.match(body)
    return list(_OTHER_KINDS.values())[found.lastindex - 1] if found and found.lastindex else ""


def in_utf8(body: bytes, content_type: str) -> bytes:
    """The text in UTF-8, if a byte order mark or the `charset` in `content_type` names another encoding.

    A server gives all its files one charset, and no signature covers it. So it does not overrule a file that
    shows its own: by a mark, by an XML declaration, or by letters that are valid UTF-8.
    """
    if body.startswith(UTF16_MARKS):
        encoding = "utf-16"
    elif (charset := _CHARSET.search(content_type)) and not _shows_its_encoding(body):
        import webencodings  # the labels that browsers know, and none of Python's other codecs

        known = webencodings.lookup(charset[1])
        encoding = known.codec_info.name if known else "utf-8"
    else:
        encoding = "utf-8"
    try:
        return body.removeprefix(BOM_UTF8) if encoding == "utf-8" else body.decode(encoding).encode()
    except (UnicodeError, LookupError) as error:
        raise Unreadable(f"Not valid {encoding.upper()}: {error}.") from None


def _shows_its_encoding(body: bytes) -> bool:
    if body.startswith(BOM_UTF8) or _DECLARES_ENCODING.match(body):
        return True
    try:
        return not body.decode().isascii()
    except UnicodeError:
        return False
