"""Finds out whether a site took a secret, so that a refused one is never sent again."""

import re
import time
from contextlib import ExitStack

from netgent.browser.traffic import Exchange
from netgent.executor.answers import Answers, Before, like_field
from netgent.executor.ending import RunEnded, refusal_of
from netgent.executor.run import Run
from netgent.states.evidence import complaints, holds, is_challenge
from netgent.states.page import Element, Page
from netgent.states.run import Outcome
from netgent.states.signs import dismissal, placeholders_shown
from netgent.workflow.cues import Moment, Shown, Target

_UNANSWERED_S = 1.0
_SELF_SENDING_S = 0.3
_FEW_WAYS = 4
_SIGN_IN_PAGE = Shown(Target("sign in page", "sign in", "page"))


class Verdicts:
    def __init__(self, run: Run, answers: Answers) -> None:
        self._answers = answers
        self._run = run
        self._typed: dict[str, Element] = {}
        """The secrets that await a verdict, with their fields."""
        self._attempts = ExitStack()
        self._sent = False
        self._account_field: Element | None = None
        self._just_taken: dict[str, Element] = {}
        """The secrets that seemed to be accepted, if nothing has been done since."""

    def typing_text(self, text: str, field: Element) -> None:
        if refusal := self.asked_again(field):
            raise refusal
        self._account_field = field
        self._answers.may_echo(text)

    def typing_secret(self, name: str, field: Element) -> None:
        if name in self._just_taken and (refusal := self.asked_again(field)):
            raise refusal
        if name not in self._typed:
            self._attempts.enter_context(self._run.plan.account.attempt(name))
        self._typed[name] = field

    def form_sent(self, before: Before) -> None:
        if self._typed and before.field:
            self._judge(before)

    def _judge(self, before: Before) -> None:
        run, began = self._run, time.monotonic()
        for sight in run.looks(alone=True):
            caused, page = self._answers.caused(before), sight.page
            endings = [
                e for e in map(refusal_of, caused[:2]) if e and e.outcome is not Outcome.FAILED
            ]
            fields = [found for field in self._typed.values() if (found := like_field(page, field))]
            if not sight.parsed or (fields and run.busy):
                continue
            objection = self._answers.objection(before)
            if sight.rejected and not caused:
                return
            if endings and not (objection and fields):
                self._refuse_if_denied(caused)
                return
            if not fields and not objection:
                # A form that hides itself while it is sent has had no answer yet.
                pending = page.document == before.page.document or placeholders_shown(page)
                if pending and not run.quiet():
                    continue
                self._refuse_if_denied(caused)
                if why := self._turned_back(page):
                    raise self.refusal(why)
                self._settle_secrets()
                return
            self._sent = self._sent or bool(caused)
            if is_challenge(page) and not objection:
                raise RunEnded(Outcome.BLOCKED, "the page shows a CAPTCHA. See `netgent login`.")
            self._refuse_if_denied(caused)
            asked_again = page.document != before.page.document
            if objection or (asked_again and run.quiet(0.5)):
                raise self.refusal(
                    f'the page says "{objection}"' if objection else "it is asked again"
                )
            if not caused and time.monotonic() - began > _UNANSWERED_S:
                return
        raise self.refusal("its form is still there")

    def _turned_back(self, page: Page) -> str | None:
        """How a page that has no field for the secret shows that it was refused."""
        again = self._account_field and like_field(page, self._account_field)
        if again and not (again.filled or again.covered) and holds(_SIGN_IN_PAGE, page):
            return "the sign-in has started over"
        if holds(Moment("signed_in"), page) and len(page.with_role("link", "button")) > _FEW_WAYS:
            return None
        if said := dismissal(page, "wrong_secret"):
            return f'the page says "{said}"'
        erred = re.search(r"[?&](error|failed)\b(?!=(0|false)?(&|$))", page.url)
        return "its address tells of an error" if erred else None

    def _refuse_if_denied(self, caused: list[Exchange]) -> None:
        page = self._run.sight.page
        # A 403 with no form to try again in is the site keeping robots out.
        asks_again = any(like_field(page, field) for field in self._typed.values())
        denials = (401, 403) if asks_again and not is_challenge(page) else (401,)
        if denied := next((e for e in caused if e.writes and e.status in denials), None):
            raise self.refusal(f"{denied.url} answered {denied.status}")

    def _settle_secrets(self) -> None:
        for name in self._typed:
            self._run.plan.account.accepted(name)
        self._just_taken = self._typed
        self.release()

    def went_on(self) -> None:
        """From here on, a page that asks for a secret again may have its own reason to."""
        self._just_taken = {}

    def asked_again(self, field: Element | None = None) -> RunEnded | None:
        """A form may leave as if its secret was taken, and come back a moment later."""
        page = self._run.sight.page
        fields = (like_field(page, earlier) for earlier in self._just_taken.values())
        back = any(e and not e.covered and (field is None or e.form == field.form) for e in fields)
        if not back:
            return None
        self._typed, self._just_taken = self._just_taken, {}
        return self.refusal("it is asked again")

    def sent_itself(self, before: Before, text: str) -> None:
        """After typing a secret: some forms go as soon as the last digit is in."""
        run = self._run
        run.look()
        forms = {field.form for field in self._typed.values()}
        has_button = any(e.submits and e.form in forms for e in run.sight.page.with_role("button"))
        if text.isdecimal() and not has_button:
            any(self._answers.caused(before) for _ in run.looks(_SELF_SENDING_S, alone=True))
        caused = self._answers.caused(before)
        if sent := any(e.writes for e in caused):
            any(run.quiet() for _ in run.looks(alone=True))
        fields = (like_field(run.sight.page, field) for field in self._typed.values())
        # A page that only reports each key leaves the text where it is.
        taken = not any(field and field.filled for field in fields)
        if self._answers.moved_on(before, run.sight) or (
            sent and (taken or any(e.top_level for e in caused))
        ):
            self._judge(before)

    def refusal(self, why: str) -> RunEnded:
        plan, names = self._run.plan, list(self._typed)
        advice = [plan.account.refused(name, plan.secrets.mask(why)) for name in names]
        self.release()
        return RunEnded(
            Outcome.FAILED, f'the secret "{names[-1]}" was refused: {why}. {advice[-1]}'
        )

    def unanswered_secret(self) -> RunEnded | None:
        """When a run can go no further, a secret still in its form and objected to was refused."""
        page = self._run.sight.page
        waiting = any(like_field(page, field) for field in self._typed.values())
        said = sorted(complaints(page))
        if waiting and (said or self._sent):
            return self.refusal(f'the page says "{said[0]}"' if said else "its form is still there")
        return self.asked_again()

    def release(self) -> None:
        self._typed, self._sent = {}, False
        self._attempts.close()
