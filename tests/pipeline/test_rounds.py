"""The bookkeeping of a campaign, against a scripted site. Traces and the store are real."""

import time
import uuid
from pathlib import Path

import pytest

from netgent.campaigns.file import RunOptions
from netgent.errors import InputError, NetgentError
from netgent.pipeline import rounds
from netgent.pipeline.collect import collect
from netgent.pipeline.jobs import Report, RunReport
from netgent.pipeline.ledger import Ledger
from netgent.pipeline.vacancies import raise_bad_input
from netgent.settings import Settings
from netgent.states.run import Outcome, RunResult
from netgent.traces.catalog import find_traces
from netgent.traces.manifest import RunFacts
from netgent.traces.recording import Recording, store_traces
from netgent.traces.store import StoreAwayError, open_store
from netgent.workflow.file import load_workflow
from tests.campaigns.projects import Project


class Killed(BaseException):
    pass


class Site:
    def __init__(self, root: Path):
        self.project = Project(root)
        self.env = {"NETGENT_HOME": str(root), "NETGENT_SECRET_TUBE_PASSWORD": "shared"}
        self.store = open_store(Settings.from_env(self.env).store)
        self.design, self.programs, self.passwords = 1, {}, []
        self.outcome = lambda job: Outcome.COMPLETED
        self.after_run = lambda: None
        self.run_s = 0

    def has_program(self, job, settings):
        return (job.workflow, job.app_version) in self.programs

    def synthesize(self, job, settings, progress):
        self._sign_in(job, settings)
        kind = "repaired" if self.has_program(job, settings) else "synthesized"
        self.programs[job.workflow, job.app_version] = self.design
        return Report(outcome=Outcome.COMPLETED, ok=True, **{kind: ("Home",)})

    def replay(self, job, batch, settings, cancelled):
        setting, start_s = self._sign_in(job, settings), time.time()
        time.sleep(self.run_s)
        fits = self.programs[job.workflow, job.app_version] == self.design
        outcome = self.outcome(job) if fits else Outcome.DRIFTED
        facts = RunFacts(
            run_id=uuid.uuid4().hex,
            app=setting.app,
            workflow=setting.name,
            condition=batch.condition,
            params=job.params,
            labels=batch.labels,
        )
        result = RunResult(outcome=outcome, reason="scripted", start_s=start_s, end_s=time.time())
        [trace] = store_traces(self.store, [Recording(facts, result, None, None)])
        self.after_run()
        run = RunReport(outcome, trace.valid, (), self.store.uri(trace.key), result.reason)
        return Report(outcome=outcome, ok=trace.valid, runs=(run,))

    def _sign_in(self, job, settings):
        setting = load_workflow(job.workflow).setting
        self.passwords += [
            (job.params.get("email"), settings.secret(setting.app, name))
            for name in setting.secrets
        ]
        return setting

    def collect(self, text, period="monday", parallel=1):
        self.ledger = Ledger(
            self.store, self.project.plan(text, period, options=RunOptions(capture=False))
        )
        return collect(self.ledger, Settings.from_env(self.env), parallel, print, lambda: None)

    def traces(self, valid=True):
        return [trace for trace in find_traces(self.store) if trace.valid == valid]


@pytest.fixture
def site(tmp_path, monkeypatch):
    site = Site(tmp_path)
    for name in ("has_program", "synthesize", "replay"):
        monkeypatch.setattr(rounds, name, getattr(site, name))
    return site


TEN = "workflows: [watch]\nconditions: {home: {}, work: {}}\nruns_per_cell: 5\n"
BOTH = "workflows: [watch, read]\nruns_per_cell: 5\n"


def test_a_period_is_filled_once_and_the_next_anew(site):
    reports = [site.collect(TEN), site.collect(TEN), site.collect(TEN, "tuesday")]

    assert [(report.ok, len(report.runs)) for report in reports] == [
        (True, 10),
        (True, 0),
        (True, 10),
    ]
    assert len(site.traces()) == 20


def test_drift_stops_the_runs_early_and_is_repaired_and_refilled(site):
    site.collect(TEN)
    site.design = 2

    report = site.collect(TEN, "tuesday")

    assert (report.ok, report.repaired) == (True, ("Home",))
    assert [run.outcome for run in report.replaced] == [Outcome.DRIFTED] * 3
    assert (len(site.traces()), len(site.traces(valid=False))) == (20, 3)


def test_a_task_that_dies_after_storing_a_trace_neither_repeats_nor_loses_it(site):
    def die_after_the_fourth():
        if len(site.traces()) == 4:
            raise Killed

    site.after_run = die_after_the_fourth
    with pytest.raises(Killed):
        site.collect(TEN)
    report = site.collect(TEN)

    assert (report.ok, len(report.runs), len(site.traces())) == (True, 6, 10)


def test_damaged_records_are_made_again_from_the_traces(site):
    site.collect(TEN)
    for key in list(site.store.keys("campaigns/")):
        site.store.write(key, site.store.read(key)[:20])

    report = site.collect(TEN)

    assert (report.ok, len(report.runs), len(site.traces())) == (True, 0, 10)


def test_a_store_that_is_away_for_a_moment_is_no_bad_input(site):
    def away(job):
        raise StoreAwayError("no answer")

    site.outcome = away
    with pytest.raises(NetgentError) as raised:
        site.collect(TEN)

    assert not isinstance(raised.value, InputError)


def test_a_trace_that_was_deleted_is_collected_again(site):
    site.collect(TEN)
    site.store.delete_folder(site.traces()[0].key)

    assert len(site.collect(TEN).runs) == 1
    assert len(site.traces()) == 10


@pytest.mark.parametrize(
    ("outcome", "visits"), [(Outcome.BLOCKED, 1), (Outcome.FAILED, 3), (Outcome.UNREACHABLE, 12)]
)
def test_a_site_that_refuses_is_left_alone_and_the_others_are_filled(site, outcome, visits):
    site.outcome = lambda job: outcome if job.workflow.stem == "watch" else Outcome.COMPLETED

    report = site.collect(BOTH)

    assert (report.ok, report.outcome) == (False, outcome)
    assert report.reason == f"watch (live, unshaped) has 0 of 5 runs. {outcome}: scripted"
    assert (len(site.traces()), len(site.traces(valid=False))) == (5, visits)


def test_a_missing_secret_stops_its_own_workflow_alone(site):
    site.env["NETGENT_SECRET_PASSWORD"] = site.env.pop("NETGENT_SECRET_TUBE_PASSWORD")

    report = site.collect(BOTH)

    assert [cell.valid for cell in report.cells] == [0, 5]
    with pytest.raises(InputError, match="NETGENT_SECRET_TUBE_PASSWORD"):
        raise_bad_input(site.ledger, site.ledger.plan.targets)


def test_a_row_that_keeps_failing_gives_way_to_another(site):
    site.project.write(
        "campaigns/rows.csv", "video,genre\n" + "".join(f"{n},g{n}\n" for n in range(9))
    )
    text = "workflows: [watch]\ninputs: {watch: rows.csv}\nruns_per_cell: 4"
    plan = site.project.plan(text)
    dead = plan.row(next(plan.slots()))["video"]
    site.outcome = lambda job: Outcome.FAILED if job.params["video"] == dead else Outcome.COMPLETED

    assert site.collect(text).ok
    assert len(site.traces(valid=False)) == 2
    assert all(trace.labels["genre"] == f"g{trace.params['video']}" for trace in site.traces())


def most_at_once(traces):
    return max(sum(t.start_s <= one.start_s < t.end_s for t in traces) for one in traces)


def test_an_apps_cap_holds(site):
    site.run_s = 0.3

    site.collect(TEN + "max_parallel: {tube: 2}", parallel=5)

    assert (len(site.traces()), most_at_once(site.traces())) == (10, 2)


def test_each_account_has_its_own_secret_and_one_run_at_a_time(site):
    site.run_s = 0.2
    site.env["NETGENT_SECRET_TUBE_ADA_PASSWORD"] = "her own"
    site.project.write("campaigns/rows.csv", "account,email\nada,a@x.org\nbob,b@x.org")

    site.collect(TEN + "inputs: {watch: rows.csv}", parallel=4)

    assert set(site.passwords) == {("a@x.org", "her own"), ("b@x.org", "shared")}
    for account in ("ada", "bob"):
        assert most_at_once([t for t in site.traces() if t.labels["account"] == account]) == 1
