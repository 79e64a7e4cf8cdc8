"""Collecting a body whose size, and whose size once inflated, the sender chooses."""

import io
import tempfile
import zlib
from contextlib import suppress
from gzip import BadGzipFile, GzipFile
from typing import BinaryIO

from foafrec.errors import Refused
from foafrec.web.responses import Unreachable, too_large

_IN_MEMORY = 64 * 1024
_CODINGS = {"gzip", "x-gzip", "deflate", "br", "zstd", "compress", "x-compress"}


class Body:
    """A body on its way. A large one waits on disk, so that hundreds of them at once take little memory."""

    __slots__ = ("_file", "_gzipped", "_max_bytes", "size")

    def __init__(self, content_encoding: str, max_bytes: int) -> None:
        self._gzipped = bool(content_encoding) and _is_gzip(content_encoding)
        self._max_bytes = max_bytes
        self._file: BinaryIO = io.BytesIO()
        self.size = 0

    def add(self, chunk: bytes) -> None:
        self.size += len(chunk)
        try:
            if self.size > _IN_MEMORY and isinstance(held := self._file, io.BytesIO):
                self._file = tempfile.TemporaryFile()  # noqa: SIM115
                self._file.write(held.getvalue())
            self._file.write(chunk)
            self._file.flush()
        except OSError as error:
            raise Unreachable(f"there is no room to download it: {error.strerror}") from None

    def content(self, *, cut: bool) -> bytes:
        """Everything. Past the limit it is refused, or with `cut` it ends one byte after the limit."""
        if self.size > self._max_bytes and not cut:
            raise too_large(self._max_bytes)
        self._file.seek(0)
        if not self._gzipped:
            return self._file.read(min(self.size, self._max_bytes + 1))
        try:
            content = GzipFile(fileobj=self._file, mode="rb").read(self._max_bytes + 1)
        except (BadGzipFile, EOFError, zlib.error):
            raise Unreachable("its gzip compression is damaged or cut short") from None
        if len(content) > self._max_bytes and not cut:
            raise too_large(self._max_bytes, "is, once decompressed,")
        return content

    def close(self) -> None:
        with suppress(OSError):  # a full disk, which `add` has reported
            self._file.close()


def _is_gzip(content_encoding: str) -> bool:
    # Servers also put "identity", "none" or a character set here, and mean nothing by it.
    codings = [name for name in map(str.strip, content_encoding.lower().split(",")) if name in _CODINGS]
    if len(codings) > 1:
        raise Refused(f"it is compressed {len(codings)} times over, and the limit is once")
    if codings and not codings[0].endswith("gzip"):
        raise Refused(f"it is compressed with {codings[0]}, though only gzip was offered")
    return bool(codings)
