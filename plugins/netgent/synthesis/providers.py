"""How the LangChain clients of model providers differ."""

from msgspec import Struct

_TIMEOUT_S = 180
_MOST_TOKENS = 8192
"""For one answer. A model that reasons first spends these too."""


class Provider(Struct, frozen=True):
    name: str
    """LangChain's."""
    extra: str
    key_variable: str
    url_variable: str
    limits: dict[str, object]
    answering: dict[str, str] = {}
    """Arguments of `with_structured_output`."""


_USUAL: dict[str, object] = {"timeout": _TIMEOUT_S, "max_retries": 0, "max_tokens": _MOST_TOKENS}
_GOOGLE = Provider("google_genai", "google", "GOOGLE_API_KEY", "GOOGLE_GEMINI_BASE_URL", _USUAL)
_PROVIDERS = {
    # By default the client forces a tool call, which the newer models refuse.
    "anthropic": Provider(
        *("anthropic", "anthropic", "ANTHROPIC_API_KEY", "ANTHROPIC_BASE_URL", _USUAL),
        answering={"method": "json_schema"},
    ),
    "google": _GOOGLE,
    "google_genai": _GOOGLE,
    "google_vertexai": Provider(
        "google_vertexai", "google", "GOOGLE_API_KEY", "GOOGLE_VERTEX_BASE_URL", _USUAL
    ),
    # Its client ignores the usual names, and would then wait and write without end.
    "ollama": Provider(
        *("ollama", "ollama", "OLLAMA_API_KEY", "OLLAMA_HOST"),
        limits={"client_kwargs": {"timeout": _TIMEOUT_S}, "num_predict": _MOST_TOKENS},
    ),
}


def provider_of(model: str) -> Provider:
    """`model` is `provider:model`."""
    name = model.partition(":")[0]
    usual = Provider(name, name, f"{name.upper()}_API_KEY", f"{name.upper()}_BASE_URL", _USUAL)
    return _PROVIDERS.get(name, usual)
