from click.testing import CliRunner

from netgent.cli import collect, init
from netgent.errors import InputError


def test_a_new_project_plans_its_campaign_and_is_never_overwritten(tmp_path):
    runner = CliRunner(env={"NETGENT_HOME": str(tmp_path / "home")})
    campaign = tmp_path / "study/include/campaigns/daily-video.yaml"

    assert runner.invoke(init.command, [str(tmp_path / "study")]).exit_code == 0
    assert "20 runs to make" in runner.invoke(collect.command, [str(campaign), "--dry-run"]).output

    campaign.write_text("mine")
    assert isinstance(runner.invoke(init.command, [str(tmp_path / "study")]).exception, InputError)
    assert campaign.read_text() == "mine"
