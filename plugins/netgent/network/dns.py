"""As much of DNS as answering a query and recognising one takes."""


def question(message: bytes) -> tuple[str, int, int] | None:
    """The name and type that a message asks for and where its question ends; None if not DNS."""
    if len(message) < 17 or message[2] & 0x78 or message[4:6] != b"\0\1":
        return None
    labels, position = [], 12
    while position < len(message) and 0 < (size := message[position]) < 64:
        labels.append(message[position + 1 : position + 1 + size])
        position += 1 + size
    tail = message[position : position + 5]
    if len(tail) < 5 or tail[0] != 0 or tail[3:] != b"\0\1":
        return None
    return b".".join(labels).decode("latin-1").lower(), int.from_bytes(tail[1:3]), position + 5
