"""Stored concrete states, with where each came from and where it was proven."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import msgspec
from msgspec import Struct
from sqlalchemy import Engine
from sqlmodel import Session, col, delete, select

from netgent.errors import InputError
from netgent.repository.database import open_database
from netgent.repository.tables import AnswerRow, PinRow, ProofRow, RevisionRow
from netgent.states.concrete import ConcreteState

FORMAT = 1
MOST_VARIANTS = 12
IMPORTED = "import"
"""The means of a revision that knows its elements only by selectors, until its first proof."""


class Revision(Struct, frozen=True, kw_only=True, omit_defaults=True):
    app: str
    rule_key: str
    name: str
    """The name of the state for which it was made."""
    parent: str | None = None
    cause: str
    means: str
    tokens: int = 0
    made_s: float
    proofs: dict[str, float] = {}
    """When a run last completed through it, by app version. With none, it is provisional."""
    pinned: bool = False
    retired: bool = False
    state: ConcreteState

    @property
    def id(self) -> str:
        return self.state.id

    @property
    def last_used_s(self) -> float:
        return max(self.proofs.values(), default=self.made_s)


@contextmanager
def open_repository(url: str) -> Iterator["Repository"]:
    with open_database(url) as engine:
        yield Repository(engine)


class Repository:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine

    @contextmanager
    def _session(self) -> Iterator[Session]:
        with Session(self._engine) as session, session.begin():
            yield session

    def revisions(self, app: str | None = None, rule_keys: Sequence[str] = ()) -> list[Revision]:
        """Oldest first."""

        def rows(session: Session, table: Any) -> Any:
            query = select(table) if app is None else select(table).where(table.app == app)
            return session.exec(
                query.where(col(table.rule_key).in_(rule_keys)) if rule_keys else query
            )

        with self._session() as session:
            proofs = defaultdict[tuple[str, str, str], dict[str, float]](dict)
            for proof in rows(session, ProofRow):
                proofs[proof.app, proof.rule_key, proof.revision][proof.app_version] = (
                    proof.proven_s
                )
            pins = {(pin.app, pin.rule_key, pin.revision) for pin in rows(session, PinRow)}
            found = []
            for row in rows(session, RevisionRow):
                key = (row.app, row.rule_key, row.id)
                found.append(_revision(row, proofs[key], key in pins))
        return sorted(found, key=lambda revision: (revision.made_s, revision.id))

    def variants(
        self, app: str, rule_keys: Sequence[str], version: str
    ) -> dict[str, list[Revision]]:
        """For each rule, what a program should try: that version's own first, then the latest."""
        found = defaultdict[str, list[Revision]](list)
        for revision in self.revisions(app, rule_keys):
            if not revision.retired:
                found[revision.rule_key].append(revision)

        def chosen(known: list[Revision]) -> list[Revision]:
            used = sorted(known, key=lambda r: (version not in r.proofs, -r.last_used_s))
            kept = [revision for revision in known if revision.pinned] or used[:MOST_VARIANTS]
            # An order that does not change with each proof keeps a program's hash steady.
            return sorted(kept, key=lambda r: (version not in r.proofs, -r.made_s))

        return {key: chosen(known) for key, known in found.items()}

    def save(self, revisions: Iterable[Revision]) -> None:
        """All or nothing. A revision that is already there only gains proofs."""
        with self._session() as session:
            for revision in revisions:
                rule = {"app": revision.app, "rule_key": revision.rule_key}
                if row := session.get(RevisionRow, {**rule, "id": revision.id}):
                    row.retired = row.retired and revision.retired
                    if revision.proofs and revision.means == IMPORTED:
                        row.body = _row(revision).body
                else:
                    session.add(_row(revision))
                for version, proven_s in revision.proofs.items():
                    key = {**rule, "revision": revision.id, "app_version": version}
                    if (known := session.get(ProofRow, key)) and known.proven_s > proven_s:
                        continue
                    session.merge(
                        ProofRow(
                            **rule, revision=revision.id, app_version=version, proven_s=proven_s
                        )
                    )
                if revision.pinned:
                    session.merge(PinRow(**rule, revision=revision.id))

    def find(self, prefix: str, app: str | None = None) -> Revision:
        found = [revision for revision in self.revisions(app) if revision.id.startswith(prefix)]
        if len(found) != 1:
            problem = "No revision's id" if not found else "More than one revision's id"
            advice = "Give more of it, or --app." if found else "See `netgent states list`."
            raise InputError(f'{problem} starts with "{prefix}". {advice}')
        return found[0]

    def pin(self, revision: Revision, *, pinned: bool) -> None:
        with self._session() as session:
            pin = session.merge(
                PinRow(app=revision.app, rule_key=revision.rule_key, revision=revision.id)
            )
            session.flush()
            if not pinned:
                session.delete(pin)
            else:
                self._stored(session, revision).retired = False

    def retire(self, revision: Revision) -> None:
        with self._session() as session:
            self._stored(session, revision).retired = True
            self._forget(session, PinRow, revision)

    def remove(self, revisions: Iterable[Revision]) -> None:
        with self._session() as session:
            for revision in revisions:
                self._forget(session, ProofRow, revision)
                self._forget(session, PinRow, revision)
                session.delete(self._stored(session, revision))

    def _stored(self, session: Session, revision: Revision) -> RevisionRow:
        key = {"app": revision.app, "rule_key": revision.rule_key, "id": revision.id}
        return session.get_one(RevisionRow, key)

    def _forget(self, session: Session, table: Any, revision: Revision) -> None:
        of_rule = (table.app == revision.app, table.rule_key == revision.rule_key)
        session.exec(delete(table).where(*of_rule, table.revision == revision.id))

    def answer(self, key: str) -> str | None:
        with self._session() as session:
            row = session.get(AnswerRow, key)
            return row.body if row else None

    def remember(self, answers: dict[str, str]) -> None:
        with self._session() as session:
            for key, body in answers.items():
                session.merge(AnswerRow(key=key, body=body))


def prunable(revisions: Sequence[Revision], unused_days: float) -> list[Revision]:
    """Those retired or long unused, except what is pinned or the latest for some app version."""
    latest: dict[tuple[str, str, str], Revision] = {}
    for revision in sorted(revisions, key=lambda revision: revision.last_used_s):
        for version in () if revision.retired else revision.proofs:
            latest[revision.app, revision.rule_key, version] = revision
    needed = {id(revision) for revision in latest.values()}
    limit_s = time.time() - unused_days * 86400
    stale = (r for r in revisions if r.retired or r.last_used_s < limit_s)
    return [revision for revision in stale if not revision.pinned and id(revision) not in needed]


_SHARED = ("app", "rule_key", "name", "parent", "cause", "means", "tokens", "made_s", "retired")


def _row(revision: Revision) -> RevisionRow:
    body = msgspec.json.encode(revision.state).decode()
    shared = {name: getattr(revision, name) for name in _SHARED}
    return RevisionRow(id=revision.id, format=FORMAT, body=body, **shared)


def _revision(row: RevisionRow, proofs: dict[str, float], pinned: bool) -> Revision:
    if row.format > FORMAT:
        raise InputError(f"The revision {row.id} is from a newer NetGent. Upgrade to use it.")
    try:
        state = msgspec.json.decode(row.body, type=ConcreteState)
    except msgspec.DecodeError:
        raise InputError(f"The revision {row.id} is damaged. Restore the repository.") from None
    shared = {name: getattr(row, name) for name in _SHARED}
    return Revision(state=state, proofs=proofs, pinned=pinned, **shared)
