import pytest

from netgent.airflow.settings_file import AirflowSettings, Pool, load_airflow_settings
from netgent.errors import InputError


def load(tmp_path, text):
    (path := tmp_path / "airflow_settings.yaml").write_text(text)
    return load_airflow_settings(path)


def test_values_keep_their_text_and_blank_entries_are_passed_over(tmp_path):
    settings = load(
        tmp_path,
        """
airflow:
  connections:
    - {conn_id: a, conn_password: 0123, conn_port: 5432, conn_extra: {pin: 0042}}
    - {conn_id: b, conn_type: aws, conn_extra: '{"uri": "s3://x"}'}
    - conn_id:
      conn_extra:
        example_extra_field: example-value
  pools:
    - {pool_name: media, pool_slot: 3}
    - pool_name:
      pool_slot:
  variables:
    - {variable_name: version, variable_value: 4.10}
""",
    )

    assert settings == AirflowSettings(
        (Pool("media", 3),),
        {
            "a": {
                "conn_type": "generic",
                "password": "0123",
                "port": 5432,
                "extra": '{"pin": "0042"}',
            },
            "b": {"conn_type": "aws", "extra": '{"uri": "s3://x"}'},
        },
        {"version": "4.10"},
    )


@pytest.mark.parametrize(
    ("entry", "message"),
    [
        ("pools:\n   - {pool_name: a}", "`pool_slot:` is missing"),
        ("pools:\n   - {pool_name: a, pool_slots: 2}", 'Did you mean "pool_slot"'),
        ("connections:\n   - {conn_password: hunter2}", "`conn_id:` is missing"),
        ("connections:\n   - {conn_id: a, conn_extra: hunter2}", "JSON object"),
        ("connections:\n   - conn_password: a #hunter2\n     conn_id: a", "Put it in quotes"),
    ],
)
def test_a_mistake_gets_its_line_and_shows_no_secret(tmp_path, entry, message):
    with pytest.raises(InputError, match=f":3: .*{message}") as raised:
        load(tmp_path, f"airflow:\n  {entry}\n")

    assert "hunter2" not in str(raised.value)
