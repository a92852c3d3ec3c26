"""The JSON documents in the store, each of which carries a format version."""

import logging
from typing import TypeVar

import msgspec
from msgspec import Struct

from netgent.errors import InputError
from netgent.traces.store import Store

T = TypeVar("T")


class DamagedError(InputError):
    """A stored document no longer parses."""


class _Versioned(Struct):
    format: int


def encode_document(document: object) -> bytes:
    return msgspec.json.format(msgspec.json.encode(document)) + b"\n"


def decode_document(data: bytes, kind: type[T], uri: str, *, version: int) -> T:
    try:
        if (found := msgspec.json.decode(data, type=_Versioned).format) > version:
            raise InputError(f"{uri} has format {found}, from a newer NetGent. Upgrade to read it.")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise DamagedError(f"{uri} is damaged: {error}. Restore it, or delete it.") from None


def load_document(store: Store, key: str, kind: type[T], *, version: int) -> T | None:
    data = store.read(key)
    return None if data is None else decode_document(data, kind, store.uri(key), version=version)


def load_if_sound(store: Store, key: str, kind: type[T], *, version: int) -> T | None:
    """For what can be made again or done without: a damaged document counts as absent."""
    try:
        return load_document(store, key, kind, version=version)
    except DamagedError:
        logging.getLogger(__name__).warning("Passed over %s, which is damaged.", store.uri(key))
        return None
