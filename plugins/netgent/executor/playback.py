"""Works a page's player through its own controls, and believes only the media element."""

import time
from collections.abc import Callable

from netgent.executor.ending import RunEnded
from netgent.executor.run import Run
from netgent.states.evidence import shows_advert
from netgent.states.finding import find
from netgent.states.matching import rank
from netgent.states.naming import Fit
from netgent.states.page import Element, Player
from netgent.states.run import Outcome
from netgent.workflow.cues import Target

# For each command: the names that its control may have, its key, and when it is done.
_COMMANDS: dict[str, tuple[tuple[str, ...], str, Callable[[Player], bool]]] = {
    "play": (("play", "resume", "replay"), "Space", lambda player: not player.paused),
    "pause": (("pause", "play"), "Space", lambda player: player.paused),
    "mute": (("mute", "volume"), "", lambda player: player.muted),
    "unmute": (("unmute", "mute", "volume"), "", lambda player: not player.muted),
    "fullscreen": (("fullscreen",), "", lambda player: player.fullscreen),
    "windowed": (("exit fullscreen", "fullscreen"), "Escape", lambda p: not p.fullscreen),
}
_MOST_TRIES = 3
_WAKE_GAP_S = 1.0
_RESPONSE_S = 1.5
_LONGEST_ADVERTS_S = 300


class Playback:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._wakes = 0
        self._woken = 0.0

    def wake(self) -> None:
        if shown := self._run.sight.page.player:
            self._wakes += 1
            self._run.hands.wake(shown[1], self._wakes % 2)

    def stir(self) -> bool:
        """Wakes the player now and then, since what is looked for may be one of its controls."""
        due = self._run.sight.page.player and time.monotonic() - self._woken > _WAKE_GAP_S
        if due:
            self._woken = time.monotonic()
            self.wake()
        return bool(due)

    def player(self, *, may_start: bool = False) -> Player:
        run = self._run
        for sight in run.looks():
            if (shown := sight.page.player) and sight.parsed and not shown[1].covered:
                if shown[0].error:
                    raise RunEnded(
                        Outcome.FAILED,
                        f"the media cannot be played: {shown[0].error}. If it needs a codec or "
                        "DRM that this browser lacks, set `browser: executable:` to Google Chrome.",
                    )
                return shown[0]
            run.check_document()
            if shown and shown[1].covered:
                run.interrupt(sight, True)
            # Some sites make the player only once Play is pressed.
            start = (
                may_start and run.quiet(1.0) and find(Target("play", "play"), "click", sight.page)
            )
            if start and start.fit >= Fit.NEARLY and run.hands.click(start.element):
                may_start = False
        if run.sight.page.player:
            raise RunEnded(Outcome.DRIFTED, "the player is covered. Add a rule for what covers it.")
        raise RunEnded(Outcome.DRIFTED, "the page has no video or audio player.")

    def _control(self, names: tuple[str, ...]) -> Element | None:
        page = self._run.sight.page
        if not page.player:
            return None
        video = page.player[1]
        for name in names:
            found = [c for c in rank(Target(name, name), "click", page) if c.fit >= Fit.MARKUP]
            found = [c for c in found if c.element.role in ("button", "control", "checkbox")]
            found = [c for c in found if not (c.element.covered or c.element.disabled)]
            near = [c for c in found if video.path.count(".") - video.shared_depth(c.element) <= 4]
            if near:
                return max(near, key=lambda c: (video.shared_depth(c.element), c.score)).element
        return None

    def command(self, command: str) -> None:
        run = self._run
        names, key, done = _COMMANDS[command]
        player = self.player(may_start=command == "play")
        for attempt in range(_MOST_TRIES):
            if done(player):
                break
            if not (control := self._control(names)):
                self.wake()
                control = next(filter(None, (self._control(names) for _ in run.looks(0.7))), None)
            shown = run.sight.page.player
            if not shown or done(shown[0]):
                pass
            elif control and attempt < _MOST_TRIES - 1:
                run.hands.click(control)
            elif shown[0].native_controls or command in ("play", "pause"):
                self._use_bare_player(command, key, *shown)
            else:
                raise RunEnded(Outcome.DRIFTED, f"the player has no control for {command}.")
            any(s.page.player and done(s.page.player[0]) for s in run.looks(_RESPONSE_S))
            player = self.player()
        if not done(player):
            raise RunEnded(Outcome.FAILED, f"the player did not {command}.")
        if command == "play":
            self.await_motion()

    def _use_bare_player(self, command: str, key: str, player: Player, element: Element) -> None:
        """The browser's own controls are not in the page, so they cannot be found by name."""
        run = self._run
        if command in ("mute", "unmute"):
            run.tab.command("mute", [element.id, command == "mute"], element.frame)
        elif key and player.native_controls:
            run.hands.press(key, element)
        else:
            run.hands.click(element, "click" if key == "Space" else "double")

    def _stalled(self, since: float) -> bool:
        run = self._run
        waiting = run.tab.traffic.loading(run.plan.patience_s, media=True)
        return time.monotonic() - since > run.plan.patience_s * (8 if waiting else 1)

    def await_motion(self) -> None:
        began = time.monotonic()
        while not (player := self.player()).advancing:
            if self._stalled(began) or (player.paused and time.monotonic() - began > _RESPONSE_S):
                raise RunEnded(Outcome.FAILED, "the player was started, but does not advance.")
            self._run.tab.pause(0.03)

    def outlast_advert(self) -> None:
        """An advert has a length and a position of its own, so a seek must wait for the content."""
        run, began = self._run, time.monotonic()
        while shows_advert(run.sight.page):
            player = self.player()
            if player.paused and not player.ended:
                self.command("play")
            if time.monotonic() - began > _LONGEST_ADVERTS_S:
                raise RunEnded(Outcome.FAILED, "the advert does not end. Add a rule that skips it.")
            run.tab.pause(0.1)

    def watch(self, seconds: float | None) -> None:
        """Until the content has advanced that far; None is to its end."""
        run, watched_s, resumes = self._run, 0.0, 0
        last, moved = self.player(may_start=True), time.monotonic()
        while seconds is None or watched_s < seconds:
            player = self.player()
            advert = shows_advert(run.sight.page)
            same = (player.frame, player.id) == (last.frame, last.id)
            if same and player.played_s > last.played_s:
                moved = time.monotonic()
                watched_s += 0 if advert else player.played_s - last.played_s
            last = player
            if player.ended and seconds is None and not advert:
                break
            if player.paused and not player.ended and resumes < _MOST_TRIES:
                resumes += 1
                self.command("play")
            elif self._stalled(moved):
                why = "ended" if player.ended else "stopped"
                raise RunEnded(
                    Outcome.FAILED, f"the media {why} after {watched_s:.1f} s of watching."
                )
            run.tab.pause(0.25 if seconds is None else min(0.25, max(seconds - watched_s, 0)))
        # The page may be left before its next sample of quality, which is the proof of watching.
        run.tab.observe(final=True)
        run.watched_s += watched_s if seconds is None else seconds
