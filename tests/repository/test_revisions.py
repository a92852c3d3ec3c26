"""One suite, on SQLite and on PostgreSQL."""

import subprocess
import sys
import time
import uuid

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from click.testing import CliRunner
from sqlalchemy import create_engine, text
from sqlmodel import SQLModel

from netgent.cli.main import netgent
from netgent.errors import InputError
from netgent.lab.databases import postgres
from netgent.repository.database import open_database
from netgent.repository.revisions import open_repository
from tests.repository.samples import revision

WRITER = """
import sys
from netgent.repository.revisions import open_repository
from tests.repository.samples import revision
with open_repository(sys.argv[1]) as repository:
    for n in range(int(sys.argv[2])):
        repository.save([revision(f"{n} {part}", rule_key=str(n)) for part in range(5)])
        print(flush=True)
"""


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with postgres(tmp_path_factory.mktemp("postgres")) as running:
        yield running.start_url.replace("postgresql:", "postgresql+psycopg:").rstrip("/")


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path}/states.db"
    base, name = request.getfixturevalue("server"), f"t{uuid.uuid4().hex}"
    engine = create_engine(f"{base}/postgres", isolation_level="AUTOCOMMIT")
    with engine.connect() as connection:
        connection.execute(text(f"CREATE DATABASE {name}"))
    engine.dispose()
    return f"{base}/{name}"


def writer(url, batches):
    return subprocess.Popen(
        [sys.executable, "-c", WRITER, url, str(batches)], stdout=subprocess.PIPE
    )


def test_the_migrations_make_the_tables_that_the_code_declares(url):
    with open_database(url) as engine, engine.begin() as connection:
        context = MigrationContext.configure(connection, opts={"version_table": "netgent_version"})
        assert compare_metadata(context, SQLModel.metadata) == []
        connection.execute(text("UPDATE netgent_version SET version_num = '9999'"))
    with pytest.raises(InputError, match="newer NetGent"), open_repository(url):
        pass


def test_two_processes_that_make_one_repair_leave_one_revision(url):
    writers = [writer(url, 10), writer(url, 10)]
    assert [(each.communicate(), each.returncode)[1] for each in writers] == [0, 0]
    with open_repository(url) as repository:
        assert len(repository.revisions()) == 50


def test_a_kill_mid_write_leaves_only_whole_saves(url):
    with writer(url, 100_000) as process:
        process.stdout.readline()
        time.sleep(0.137)
        process.kill()
    with open_repository(url) as repository:
        found = repository.revisions()
    assert found
    assert len(found) % 5 == 0
    assert all(each.proofs for each in found)


def test_the_command_lists_diffs_pins_rolls_back_prunes_exports_and_imports(url, tmp_path):
    def states(*arguments, database=url):
        result = CliRunner().invoke(
            netgent, ["states", *arguments], env={"NETGENT_DATABASE_URL": database}
        )
        assert result.exit_code == 0, result.output
        return result.output

    def in_use(version="2"):
        with open_repository(url) as repository:
            return [each.id for each in repository.variants("shop", ["rule"], version)["rule"]]

    old = revision("Buy'; DROP TABLE pin; --", proofs={"1": 5.0})
    new = revision("Order", parent=old.id, made_s=2.0, proofs={"2": 6.0})
    with open_repository(url) as repository:
        repository.save([old, new])
    assert (in_use("1"), in_use("2")) == ([old.id, new.id], [new.id, old.id])
    assert "proven on 2" in states("list")
    assert f"Parent: {old.id}" in states("show", new.id[:6])
    assert '+do click "Go" -> button "Order"' in states("diff", new.id)

    copy = f"sqlite:///{tmp_path}/copy.db"
    states("export", str(tmp_path / "out"))
    states("import", str(tmp_path / "out"), database=copy)
    assert states("list", database=copy) == states("list")

    states("pin", old.id)
    assert in_use() == [old.id]
    states("pin", old.id, "--off")
    assert "Deleted 0" in states("prune")
    states("rollback", new.id)
    assert in_use() == [old.id]
    assert "Deleted 1" in states("prune")
    assert new.id[:10] not in states("list")


@pytest.mark.parametrize(
    "harm", [lambda data: data[:9000], lambda data: data.replace(b"Go", bytes(2))]
)
def test_a_damaged_repository_says_so(tmp_path, harm):
    url = f"sqlite:///{(path := tmp_path / 'states.db')}"
    with open_repository(url) as repository:
        repository.save([revision("Pay")])
    path.write_bytes(harm(path.read_bytes()))
    with pytest.raises(InputError, match=r"[Rr]estore"), open_repository(url) as repository:
        repository.revisions()
