"""Checks that a gesture had its effect, and that the site took what it sent."""

from netgent.executor.answers import Answers, Before
from netgent.executor.ending import RunEnded, refusal_of
from netgent.executor.run import Run
from netgent.executor.verdicts import Verdicts
from netgent.states.run import Outcome
from netgent.states.urls import origin_of

_REACTION_S = 4.0


class IgnoredError(RunEnded):
    """The page did nothing at all, so the gesture is safe to make once more."""


class Effects(Answers):
    def __init__(self, run: Run) -> None:
        super().__init__(run)
        self.verdicts = Verdicts(run, self)

    def confirm(
        self,
        before: Before,
        what: str,
        *,
        needed: bool = True,
        sends: bool = False,
        aimed: bool = False,
    ) -> None:
        """Waits for the page's answer to a gesture. `sends` is for one that may send a form."""
        run = self._run
        reacted = not needed
        self.verdicts.went_on()
        for sight in run.looks(min(run.plan.patience_s, _REACTION_S), alone=True):
            if aimed and sight.missed and not self.moved_on(before, sight):
                raise IgnoredError(Outcome.DRIFTED, f"{what} missed it.")
            reacted = reacted or self.happened(before, sight) or bool(sends and sight.rejected)
            arrived = sight.page.document != before.page.document and sight.parsed
            if reacted and (arrived or (run.quiet(0.04) if sends else not run.busy)):
                break
        if not (reacted or run.sight.grew):
            raise IgnoredError(Outcome.DRIFTED, f"{what} had no effect.")
        for prompt in run.tab.prompts[before.prompts :]:
            if not prompt.foreseen and prompt.kind != "alert":
                raise RunEnded(
                    Outcome.FAILED,
                    f'the page asked "{prompt.message[:200]}". Add a step: Accept the dialog.',
                )
        if sends:
            self.verdicts.form_sent(before)
        self._check_answer(before, sends)

    def _check_answer(self, before: Before, sends: bool) -> None:
        run, page = self._run, self._run.sight.page
        site = origin_of(before.page.url)
        written = [e for e in self.caused(before) if e.writes and origin_of(e.url) == site]
        ending = next(filter(None, map(refusal_of, written[:1])), None)
        objection = self.objection(before) if sends else self.refusal_shown(before)
        if objection and not (ending and ending.outcome is not Outcome.FAILED):
            ending = RunEnded(Outcome.FAILED, f'the page did not take it: "{objection}"')
        if ending and not run.foresees(page):
            raise ending
        if run.on_error_page:
            run.until_quiet()
            run.check_document()
