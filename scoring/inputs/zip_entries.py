"""Unpack one zip entry in bounded memory.

`zipfile` lists an archive well, but inflates a bzip2 or LZMA chunk whole, and a few hundred bytes of
those can hold gigabytes. So the compressed bytes are fed to the decompressors here, with a cap.
"""

import bz2
import lzma
import struct
import zlib
from collections.abc import Callable, Iterator
from typing import Protocol
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZIP_LZMA, ZIP_STORED, ZipInfo

SUPPORTED_METHODS = (ZIP_STORED, ZIP_DEFLATED, ZIP_BZIP2, ZIP_LZMA)

_CHUNK = 1024 * 1024
_LOCAL_HEADER = struct.Struct("<4s22xHH")  # signature, lengths of the name and of the extra field
_LZMA_HEADER = struct.Struct("<4xBI")  # packed lc, lp and pb; dictionary size

ReadAt = Callable[[int, int], bytes]


class DamagedEntry(Exception):
    """The entry's bytes are not what the archive's directory promises."""


class _Decompressor(Protocol):
    @property
    def eof(self) -> bool: ...

    def decompress(self, data: bytes, max_length: int, /) -> bytes: ...


class _Stored:
    eof = False

    def decompress(self, data: bytes, max_length: int, /) -> bytes:
        return data[:max_length]


def unpack(info: ZipInfo, read_at: ReadAt) -> bytes:
    """The entry's content. Never produces more than one byte past the size that the entry declares."""
    signature, name_length, extra_length = _read_struct(_LOCAL_HEADER, info.header_offset, read_at)
    if signature != b"PK\x03\x04":
        raise DamagedEntry("its data is not where the archive's directory says")
    start = info.header_offset + _LOCAL_HEADER.size + int(name_length) + int(extra_length)
    end = start + info.compress_size
    decompressor, start = _decompressor(info, start, read_at)
    pieces, room = [], info.file_size + 1
    for chunk in _chunks(start, end, read_at):
        try:
            pieces.append(decompressor.decompress(chunk, room))
        except (zlib.error, lzma.LZMAError, OSError) as error:
            raise DamagedEntry("its compressed data is corrupt") from error
        room -= len(pieces[-1])
        if room == 0:
            raise DamagedEntry(f"it unpacks to more than the {info.file_size:,} bytes that it declares")
        if decompressor.eof:
            break
    content = b"".join(pieces)
    if len(content) != info.file_size or zlib.crc32(content) != info.CRC:
        raise DamagedEntry("its checksum does not match its content")
    return content


def _read_struct(layout: struct.Struct, offset: int, read_at: ReadAt) -> tuple[bytes | int, ...]:
    data = read_at(offset, layout.size)
    if len(data) < layout.size:
        raise DamagedEntry("its data lies outside the archive")
    return layout.unpack(data)


def _chunks(start: int, end: int, read_at: ReadAt) -> Iterator[bytes]:
    while start < end:
        chunk = read_at(start, min(_CHUNK, end - start))
        if not chunk:
            raise DamagedEntry("its data is cut off")
        start += len(chunk)
        yield chunk


def _decompressor(info: ZipInfo, start: int, read_at: ReadAt) -> tuple[_Decompressor, int]:
    """The entry's decompressor, and the offset of the first byte to give it."""
    if info.compress_type == ZIP_DEFLATED:
        return zlib.decompressobj(-zlib.MAX_WBITS), start
    if info.compress_type == ZIP_BZIP2:
        return bz2.BZ2Decompressor(), start
    if info.compress_type == ZIP_STORED:
        return _Stored(), start
    packed, dictionary = map(int, _read_struct(_LZMA_HEADER, start, read_at))
    options = {
        "id": lzma.FILTER_LZMA1,
        "lc": packed % 9,
        "lp": packed // 9 % 5,
        "pb": packed // 45,
        # The header may ask for 4 GB, but a dictionary never needs to be larger than the output.
        "dict_size": max(4096, min(dictionary, info.file_size)),
    }
    try:
        return lzma.LZMADecompressor(lzma.FORMAT_RAW, filters=[options]), start + _LZMA_HEADER.size
    except lzma.LZMAError as error:
        raise DamagedEntry("its compressed data is corrupt") from error
