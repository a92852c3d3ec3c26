"""What the running site knows: how it behaves, and each browser's session."""

import secrets
import time
from dataclasses import dataclass, field
from random import Random
from typing import Any, Literal

from msgspec import Struct
from msgspec.structs import replace

from netgent.lab.streambox.visits import Visit

Mode = Literal["always", "never", "random"]
PinMode = Mode | Literal["by-profile"]
Look = Literal["classic", "redesigned"]

PAGES_BEFORE_BANNER = 4
BANNER_DELAY_S = 2.0
LOCKED_PROFILE = "Ada"


class Behaviour(Struct, frozen=True):
    pin: PinMode = "random"
    """With `random`, one of every two sign-ins is asked, and the seed decides which."""
    banner: Mode = "random"
    look: Look = "classic"


@dataclass
class Session:
    visit: Visit
    random: Random
    listed: tuple[int, ...] = ()
    section: str | None = None
    banner_page: int = 0
    banner_due_s: float | None = None

    def note(self, **facts: Any) -> None:
        self.visit = replace(self.visit, **facts)

    def add(self, record: str, entry: object) -> None:
        self.note(**{record: (*getattr(self.visit, record), entry)})

    def next_gate(self) -> str | None:
        """The page that this browser must get past before it may browse."""
        if self.visit.email is None:
            return "/login"
        if self.visit.profile is None:
            return "/profiles"
        if self.visit.pin_asked and not any(self.visit.pin_attempts):
            return "/pin"
        return None

    def banner_delay_s(self, mode: Mode) -> float | None:
        """How long after loading this page shows the banner, if it does."""
        if mode == "never" or self.visit.consent:
            return None
        if mode == "always":
            return 0
        if len(self.visit.pages) <= self.banner_page:
            return None
        if self.banner_due_s is None:
            self.banner_due_s = time.time() + self.random.uniform(0, BANNER_DELAY_S)
        return max(0, self.banner_due_s - time.time())


@dataclass
class SiteState:
    behaviour: Behaviour
    seed: int
    sessions: dict[str, Session] = field(default_factory=dict)
    profiles_chosen: int = 0

    def new_session(self) -> str:
        random = Random(f"{self.seed}:session:{len(self.sessions)}")
        key = secrets.token_urlsafe()
        banner_page = random.randint(0, PAGES_BEFORE_BANNER)
        self.sessions[key] = Session(Visit(time.time()), random, banner_page=banner_page)
        return key

    def draw_pin(self, profile: str = LOCKED_PROFILE) -> bool:
        """Whether the profile that is being chosen asks for the PIN."""
        pair, place = divmod(self.profiles_chosen, 2)
        self.profiles_chosen += 1
        if self.behaviour.pin == "random":
            return Random(f"{self.seed}:pin:{pair}").randrange(2) == place
        if self.behaviour.pin == "by-profile":
            return profile == LOCKED_PROFILE
        return self.behaviour.pin == "always"
