"""The parts of a URL that may be compared or kept."""

from urllib.parse import parse_qsl, urlsplit


def origin_of(url: str) -> str:
    parts = urlsplit(url)
    usual = {"http": 80, "https": 443}.get(parts.scheme)
    return f"{parts.scheme}://{parts.hostname}" + f":{parts.port}" * (
        parts.port not in (None, usual)
    )


def without_values(url: str) -> str:
    """The URL with no credentials, fragment or query values."""
    parts = urlsplit(url)
    if not parts.hostname:
        return f"{parts.scheme}:"
    names = [name for name, _ in parse_qsl(parts.query)]
    query = "?" + "&".join(f"{name}=" for name in names) if parts.query else ""
    return f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}{parts.path}{query}"
