"""Finds the packets in a pcap or pcapng file, gzipped or not, in bounded memory."""

import gzip
import os
import struct
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedIOBase
from itertools import repeat
from pathlib import Path
from typing import Literal, NamedTuple

from netgent.errors import InputError

CHUNK_BYTES = 1 << 23
SLACK_BYTES = 256
"""A chunk's buffer goes on this far past its last record, so fixed-size reads stay inside it."""
_LARGEST_RECORD = 1 << 21
_PCAP_UNITS = {0xA1B2C3D4: 10**6, 0xA1B23C4D: 10**9}
_SECTION, _INTERFACE, _OLD_PACKET, _SIMPLE_PACKET, ENHANCED_PACKET = 0x0A0D0D0A, 1, 2, 3, 6
_ORDERS: dict[bytes, Literal["<", ">"]] = {b"\x4d\x3c\x2b\x1a": "<", b"\x1a\x2b\x3c\x4d": ">"}


class Interface(NamedTuple):
    link_type: int
    units_per_s: int = 10**6
    offset_s: int = 0

    def time_ns(self, units: int) -> int:
        return units * 10**9 // self.units_per_s + self.offset_s * 10**9


class Chunk(NamedTuple):
    """Whole records in a buffer, which the next chunk overwrites."""

    buffer: bytearray
    offsets: list[int]
    order: Literal["<", ">"]
    pcapng: bool
    interfaces: tuple[Interface, ...]
    position: int
    """Where the buffer begins in the file, once that is unzipped."""


class Packet(NamedTuple):
    time_ns: int
    link_type: int
    frame: bytes
    wire_length: int


class _DamageError(Exception):
    pass


class CaptureFile:
    def __init__(self, path: Path, chunk_bytes: int = CHUNK_BYTES) -> None:
        self.path = path
        self.damage: str | None = None
        """After reading: why the file's end was left out, if it was."""
        self._chunk_bytes = chunk_bytes
        self._order: Literal["<", ">"] = "<"
        self._interfaces: list[Interface] = []
        self._position = 0

    def chunks(self) -> Iterator[Chunk]:
        with self._opened() as stream:
            yield from self._read(stream)

    def spans(self, positions: Iterable[int], sizes: Iterable[int]) -> Iterator[bytes]:
        """Reads parts of the file again. Give them in order, since gzip cannot seek back."""
        with self._opened() as stream:
            if isinstance(stream, gzip.GzipFile):
                for position, size in zip(positions, sizes, strict=True):
                    stream.seek(position)
                    yield stream.read(size)
            else:
                yield from map(os.pread, repeat(stream.fileno()), sizes, positions)

    @contextmanager
    def _opened(self) -> Iterator[BufferedIOBase]:
        try:
            with self.path.open("rb") as file:
                zipped = file.peek(2)[:2] == b"\x1f\x8b"
                yield gzip.GzipFile(fileobj=file) if zipped else file
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror or error}.") from error

    def packets(self) -> Iterator[Packet]:
        """One by one, for work that needs no speed."""
        for chunk in self.chunks():
            for offset in chunk.offsets:
                if packet := packet_at(chunk, offset):
                    yield packet

    def _read(self, stream: BufferedIOBase) -> Iterator[Chunk]:
        buffer = bytearray(24 + SLACK_BYTES)
        end = self._fill(stream, buffer, 0)
        pcapng = self._begin(bytes(buffer[:end]))
        walk, position = (self._walk_blocks, 0) if pcapng else (self._walk_records, 24)
        self._position = 0
        while True:
            rest = bytes(buffer[position:end])
            self._position += position
            # It starts small for small files, and outgrows the longest record if it has to.
            wanted = max(min(16 * len(buffer) + (1 << 20), self._chunk_bytes), 2 * len(rest))
            if len(buffer) < wanted + SLACK_BYTES:
                buffer = bytearray(wanted + SLACK_BYTES)
            buffer[: len(rest)] = rest
            end = self._fill(stream, buffer, len(rest))
            try:
                position = yield from walk(buffer, end)
            except _DamageError as error:
                self.damage = f"{self.path} is damaged: {error}"
                return
            if end < len(buffer) - SLACK_BYTES:
                if position < end:
                    self.damage = (
                        self.damage or f"{self.path} is cut short in the middle of a packet"
                    )
                return

    def _fill(self, stream: BufferedIOBase, buffer: bytearray, end: int) -> int:
        room = memoryview(buffer)[:-SLACK_BYTES]
        try:
            while end < len(room) and (count := stream.readinto1(room[end:])):
                end += count
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            self.damage = f"{self.path} is cut short or damaged: {error}"
        return end

    def _begin(self, head: bytes) -> bool:
        """Reads the file's header, and says whether it is pcapng."""
        if len(head) == 24:
            if int.from_bytes(head[:4]) == _SECTION and head[8:12] in _ORDERS:
                return True
            for order in _ORDERS.values():
                magic, link_type = struct.unpack(f"{order}I16xI", head)
                if magic in _PCAP_UNITS:
                    self._order = order
                    self._interfaces = [Interface(link_type & 0xFFFF, _PCAP_UNITS[magic])]
                    return False
        raise InputError(
            f"{self.path} is not a pcap or pcapng file{' (it is empty)' * (not head)}. "
            "Wireshark's `editcap IN OUT.pcapng` converts other capture formats."
        )

    def _chunk(self, buffer: bytearray, offsets: list[int], *, pcapng: bool) -> Iterator[Chunk]:
        if offsets:
            yield Chunk(
                buffer, offsets, self._order, pcapng, tuple(self._interfaces), self._position
            )

    def _walk_records(self, buffer: bytearray, end: int) -> Generator[Chunk, None, int]:
        """Yields the whole records, and returns where they end."""
        length_at = struct.Struct(f"{self._order}8xI").unpack_from
        offsets: list[int] = []
        note, position, last, largest = offsets.append, 0, end - 16, _LARGEST_RECORD
        length = 0
        while position <= last:
            (length,) = length_at(buffer, position)
            if length > largest:
                break
            note(position)
            position += length + 16
        if position > end:
            position = offsets.pop()
        yield from self._chunk(buffer, offsets, pcapng=False)
        if length > largest:
            raise _DamageError(f"a packet claims {length:,} bytes")
        return position

    def _walk_blocks(self, buffer: bytearray, end: int) -> Generator[Chunk, None, int]:
        offsets: list[int] = []
        position, last, largest = 0, end - 12, _LARGEST_RECORD
        head_at = struct.Struct(f"{self._order}II").unpack_from
        try:
            while position <= last:
                kind, length = head_at(buffer, position)
                if kind == 6 and 32 <= length <= largest and not length & 3:  # Nearly always.
                    if position + length > end:
                        break
                    offsets.append(position)
                    position += length
                    continue
                if kind == _SECTION:
                    yield from self._chunk(buffer, offsets, pcapng=True)
                    offsets, self._interfaces = [], []
                    if position + 16 > end:
                        break
                    self._order = _section_order(bytes(buffer[position + 8 : position + 16]))
                    head_at = struct.Struct(f"{self._order}II").unpack_from
                    length = head_at(buffer, position)[1]
                shortest = {
                    _INTERFACE: 20,
                    _OLD_PACKET: 32,
                    ENHANCED_PACKET: 32,
                    _SIMPLE_PACKET: 16,
                }
                if kind == 6 or length & 3 or not shortest.get(kind, 12) <= length <= 32 * largest:
                    raise _DamageError(f"a block claims {length:,} bytes")
                if position + length > end:
                    break
                if kind == _INTERFACE:
                    body = bytes(buffer[position + 8 : position + length - 4])
                    self._interfaces.append(_interface(body, self._order))
                elif kind == _SIMPLE_PACKET:
                    raise _DamageError("it has simple packet blocks, which carry no times")
                elif kind == _OLD_PACKET:
                    raise _DamageError(
                        "it has obsolete packet blocks; `editcap IN OUT` renews them"
                    )
                position += length
        except _DamageError:
            yield from self._chunk(buffer, offsets, pcapng=True)
            raise
        yield from self._chunk(buffer, offsets, pcapng=True)
        return position


def _section_order(head: bytes) -> Literal["<", ">"]:
    """Another major version means another layout of blocks."""
    if (order := _ORDERS.get(head[:4])) and struct.unpack_from(f"{order}H", head, 4) == (1,):
        return order
    raise _DamageError("a section is not of pcapng version 1")


def _interface(body: bytes, order: str) -> Interface:
    interface, position = Interface(struct.unpack_from(f"{order}H", body)[0]), 8
    while position + 4 <= len(body):
        code, size = struct.unpack_from(f"{order}HH", body, position)
        value = body[position + 4 : position + 4 + size]
        if code == 9 and len(value) == 1:
            units = 2 ** (value[0] & 0x7F) if value[0] & 0x80 else 10 ** value[0]
            if units > 10**18:
                raise _DamageError("an interface claims a clock finer than attoseconds")
            interface = interface._replace(units_per_s=units)
        elif code == 14 and len(value) == 8:
            interface = interface._replace(offset_s=struct.unpack(f"{order}q", value)[0])
        position += 4 + size + -size % 4
    return interface


def packet_at(chunk: Chunk, offset: int) -> Packet | None:
    """None if the record contradicts itself."""
    if chunk.pcapng:
        fields = struct.unpack_from(f"{chunk.order}4x6I", chunk.buffer, offset)
        block, number, high, low, size, wire_length = fields
        if number >= len(chunk.interfaces) or size > block - 32:
            return None
        interface, start, units = chunk.interfaces[number], offset + 28, high << 32 | low
    else:
        seconds, part, size, wire_length = struct.unpack_from(
            f"{chunk.order}4I", chunk.buffer, offset
        )
        interface, start = chunk.interfaces[0], offset + 16
        units = seconds * interface.units_per_s + part
    frame = bytes(chunk.buffer[start : start + size])
    return Packet(interface.time_ns(units), interface.link_type, frame, wire_length)
