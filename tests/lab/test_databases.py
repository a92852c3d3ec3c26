import psycopg
from redis import Redis

from netgent.lab.databases import postgres, redis


def test_postgres_makes_the_databases_asked_for(tmp_path):
    with (
        postgres(tmp_path, None, "one") as server,
        psycopg.connect(f"{server.start_url}/one") as db,
    ):
        assert db.execute("SELECT current_database()").fetchone() == ("one",)


def test_redis_answers(tmp_path):
    with redis(tmp_path) as server:
        assert Redis.from_url(server.start_url).ping()
