"""`netgent train`: a dataset to a baseline model."""

import click

from netgent.cli._output import echo_table
from netgent.settings import Settings


@click.command("train")
@click.argument("dataset", default="default")
@click.option("--seed", type=click.IntRange(0, 2**31), default=0)
@click.option("--json", "as_json", is_flag=True, help="Print the scores and the audit.")
def command(dataset: str, seed: int, as_json: bool) -> None:
    """Fit a baseline to a DATASET, given by name or URI, and print the model's URI."""
    import msgspec

    from netgent.datasets.stored import load_model
    from netgent.pipeline.train import train_model

    uri = train_model(Settings.from_env(), dataset, seed=seed)
    model = load_model(uri)
    if as_json:
        click.echo(msgspec.json.encode({"uri": uri, **msgspec.structs.asdict(model)}))
        return
    scores = model.scores
    click.echo(
        f"Held-out accuracy {scores.accuracy:.1%} (majority class {scores.majority_accuracy:.1%})\n"
        f"Balanced accuracy {scores.balanced_accuracy:.1%} (shuffled labels "
        f"{scores.shuffled_balanced_accuracy:.1%}, chance {model.audit.chance:.1%})\n",
        err=True,
    )
    rows = [(c.name, c.rows, *_percents(c.precision, c.recall, c.f1)) for c in scores.classes]
    echo_table([("CLASS", "ROWS", "PRECISION", "RECALL", "F1"), *rows], err=True)
    for fact, groups in scores.groups.items():
        rows = [
            (g.name, g.rows, *_percents(g.accuracy, g.majority_accuracy, g.unseen_accuracy))
            for g in groups
        ]
        click.echo(err=True)
        echo_table([(fact.upper(), "ROWS", "ACCURACY", "MAJORITY", "IF UNSEEN"), *rows], err=True)
    echo_table([("LEAK:", leak) for leak in model.audit.leaks], err=True)
    click.echo(uri)


def _percents(*shares: float | None) -> list[str]:
    return ["-" if share is None else f"{share:.1%}" for share in shares]
