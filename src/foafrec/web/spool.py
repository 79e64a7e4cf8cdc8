"""Holding downloaded bytes, so that hundreds of downloads at once take little memory."""

from contextlib import suppress
from tempfile import TemporaryFile
from typing import IO

IN_MEMORY = 64 * 1024


class Spool:
    """Bytes in memory or, once there are many, in a temporary file.

    Nearly all stay in memory, where `tempfile.SpooledTemporaryFile` takes five times as long.
    """

    def __init__(self) -> None:
        self.size = 0
        self._bytes = bytearray()
        self._file: IO[bytes] | None = None

    def append(self, data: bytes) -> None:
        """Raises OSError if the disk is full."""
        self._bytes += data
        self.size += len(data)
        if self.size > IN_MEMORY:
            self._file = self._file or TemporaryFile()  # noqa: SIM115
            self._file.seek(self.size - len(self._bytes))
            self._file.write(self._bytes)
            self._file.flush()
            self._bytes.clear()

    def read(self, start: int, end: int) -> bytes:
        if self._file is None:
            return bytes(self._bytes[start:end])
        self._file.seek(start)
        return self._file.read(end - start)

    def close(self) -> None:
        self._bytes.clear()
        if self._file:
            with suppress(OSError):  # a full disk, which `append` has reported
                self._file.close()
