"""QUIC version 1's Initial packets, protected as RFC 9001 says."""

import hmac

from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.ciphers.aead import AESGCM

_SALT = bytes.fromhex("38762cf7f55934b34d179ae6a4c80cadccbb7f0a")
_CRYPTO_BYTES, _PADDED_BYTES = 1100, 1170


def initials(
    hello: bytes, side: bytes, first_id: bytes, target: bytes, source: bytes
) -> list[bytes]:
    """`side` is `client` or `server`, and `first_id` the target of the client's first packet."""
    secret = _expand(hmac.digest(_SALT, first_id, "sha256"), side + b" in", 32)
    cipher, iv = AESGCM(_expand(secret, b"quic key", 16)), _expand(secret, b"quic iv", 12)
    masker = Cipher(algorithms.AES(_expand(secret, b"quic hp", 16)), modes.ECB()).encryptor()
    ids = b"".join(bytes([len(name)]) + name for name in (target, source))
    packets = []
    for number, at in enumerate(range(0, len(hello), _CRYPTO_BYTES)):
        data = hello[at : at + _CRYPTO_BYTES]
        frames = (b"\6" + _varint(at) + _varint(len(data)) + data).ljust(_PADDED_BYTES, b"\0")
        middle = b"\0\0\0\1" + ids + b"\0" + _varint(len(frames) + 17)
        nonce = (int.from_bytes(iv) ^ number).to_bytes(12)
        sealed = cipher.encrypt(nonce, frames, b"\xc0" + middle + bytes([number]))
        mask = masker.update(sealed[3:19])
        packets.append(bytes([0xC0 ^ mask[0] & 15]) + middle + bytes([number ^ mask[1]]) + sealed)
    return packets


def _expand(secret: bytes, label: bytes, size: int) -> bytes:
    info = size.to_bytes(2) + bytes([6 + len(label)]) + b"tls13 " + label + b"\0"
    return hmac.digest(secret, info + b"\1", "sha256")[:size]


def _varint(value: int) -> bytes:
    return (0x4000 | value).to_bytes(2)
