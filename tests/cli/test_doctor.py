from click.testing import CliRunner

from netgent.cli.doctor import command
from netgent.errors import InputError


def test_a_machine_that_is_set_up_passes(tmp_path):
    result = CliRunner().invoke(command, env={"NETGENT_HOME": str(tmp_path)})

    assert result.exit_code == 0, result.output
    assert "a shaped, captured link works" in result.output


def test_each_missing_thing_comes_with_its_fix(tmp_path):
    (tmp_path / "file").touch()
    env = {"PATH": str(tmp_path), "NETGENT_STORE": str(tmp_path / "file/store")}

    result = CliRunner().invoke(command, env=env)

    assert isinstance(result.exception, InputError)
    assert "sudo apt-get install tshark" in result.output
    assert "Point NETGENT_STORE at a directory" in result.output
