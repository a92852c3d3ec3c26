"""One participant's part of a replay: its link, its capture, its browser and what they leave."""

import dataclasses
from contextlib import ExitStack
from pathlib import Path

from msgspec.structs import asdict, replace

from netgent.browser.film import Film
from netgent.browser.launch import fresh_browser
from netgent.browser.netlog import Sent, net_log
from netgent.executor.execution import execute
from netgent.executor.pace import Pace
from netgent.executor.secrets import Secrets
from netgent.network.capture import packet_capture
from netgent.pipeline.jobs import Batch
from netgent.pipeline.party import Meeting
from netgent.pipeline.stage import Progress, Stage
from netgent.states.program import Program
from netgent.traces.manifest import CAPTURE, EXTRAS, RunFacts
from netgent.traces.recording import Recording

_SEEDS_APART = 2**32


@dataclasses.dataclass(frozen=True)
class Take:
    """What all participants of one replay have in common."""

    program: Program
    batch: Batch
    run_id: str
    seed: int
    scratch: Path
    progress: Progress

    def record(self, stage: Stage, secrets: Secrets, meeting: Meeting) -> Recording:
        batch, setting = self.batch, stage.setting
        ids = [
            self.run_id,
            *(f"{self.run_id}-{n + 1}" for n in range(1, len(setting.participants))),
        ]
        run_id, seed = ids[stage.seat], self.seed + stage.seat * _SEEDS_APART
        pace = batch.pace or ("human" if batch.capture else "none")
        (folder := self.scratch / run_id).mkdir()
        files = {extra: folder / EXTRAS[extra] for extra in batch.keep}
        film = Film(folder, setting.browser.viewport) if "video" in files else None
        plan = stage.plan(
            *(self.program.nfa, secrets, self.run_id, Pace(pace, seed)),
            progress=lambda state: self.progress(f"{run_id}: {state}"),
        )
        capture, sent = None, Sent()
        with ExitStack() as stack:
            link = stage.network(batch.condition, captured=batch.capture, seed=seed)
            launch = stage.launch(network := stack.enter_context(link))
            launch = replace(launch, tls_keys=files.get("tls-keys"), har=files.get("har"))
            if network and batch.capture:
                capturing = packet_capture(network, folder / CAPTURE, payloads=batch.payloads)
                capture = stack.enter_context(capturing)
                sent = stack.enter_context(net_log(folder / "netlog"))
                launch = replace(launch, net_log=folder / "netlog")
            with fresh_browser(launch) as tab, meeting.attended(tab):
                result = execute(self.program, dataclasses.replace(plan, film=film), tab)
        kept = {path.name: path.read_bytes() for path in files.values() if path.exists()}
        if har := kept.get(EXTRAS["har"]):
            kept[EXTRAS["har"]] = secrets.mask(har.decode()).encode()
        if film and (video := film.encode(result.start_s, result.end_s)):
            kept[EXTRAS["video"]] = video
        facts = RunFacts(
            run_id=run_id,
            app=setting.app,
            workflow=setting.name,
            category=setting.category,
            app_version=stage.job.app_version,
            condition=batch.condition,
            params=secrets.mask({name: plan.params[name] for name in stage.params}),
            labels=batch.labels,
            program=self.program.hash,
            seed=seed,
            pace=pace,
            browser={n: str(v) for n, v in asdict(setting.browser).items() if v is not None},
            watched_s=result.watched_s,
            participants=tuple(ids) if ids[1:] else (),
        )
        result = replace(
            result,
            requests=secrets.mask(tab.traffic.requests(sent)),
            qoe=tuple(tab.qoe),
            attachments=result.attachments | kept,
        )
        return Recording(facts, result, network.link if network else None, capture)
