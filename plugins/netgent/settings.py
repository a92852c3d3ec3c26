"""Where NetGent keeps things, and where secrets come from."""

import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

from netgent.errors import InputError

SECRET_PREFIX = "NETGENT_SECRET_"


def secret_variable(*words: str) -> str:
    """The environment variable for a secret: `("my-app", "pin")` is NETGENT_SECRET_MY_APP_PIN."""
    return SECRET_PREFIX + re.sub(r"\W", "_", "_".join(words)).upper()


@dataclass(frozen=True)
class Settings:
    home: Path
    store: str
    """A directory, or `s3://bucket/prefix`."""
    database_url: str = field(repr=False)
    model: object = None
    """`provider:model`, or a LangChain chat model."""
    model_decides_all: bool = False
    token_budget: int = 50_000
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Values by `secret_variable` name."""
    one_app: bool = True
    """Whether this call covers one app, so that a secret need not name its app."""

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> Self:
        home = Path(env.get("NETGENT_HOME") or ".netgent").expanduser().absolute()
        budget = (env.get("NETGENT_TOKEN_BUDGET") or str(cls.token_budget)).replace(",", "")
        if not budget.isdecimal():
            raise InputError(f'NETGENT_TOKEN_BUDGET should be a whole number, not "{budget}".')
        if (decides := env.get("NETGENT_MODEL_DECIDES") or "rest") not in ("all", "rest"):
            raise InputError(f'NETGENT_MODEL_DECIDES should be "all" or "rest", not "{decides}".')
        return cls(
            home=home,
            store=env.get("NETGENT_STORE") or str(home / "store"),
            database_url=env.get("NETGENT_DATABASE_URL") or f"sqlite:///{home / 'states.db'}",
            model=env.get("NETGENT_MODEL") or None,
            model_decides_all=decides == "all",
            token_budget=int(budget),
            secrets={name: env[name] for name in env if name.startswith(SECRET_PREFIX)},
        )

    def secret(self, app: str, name: str) -> str:
        variables = [secret_variable(app, name), *([secret_variable(name)] if self.one_app else [])]
        for variable in variables:
            if value := self.secrets.get(variable):
                return value
        raise InputError(
            f'The secret "{name}" of the app "{app}" has no value. Set {" or ".join(variables)}.'
        )
