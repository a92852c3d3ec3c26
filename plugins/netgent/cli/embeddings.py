import click


@click.command()
def command() -> None:
    """Fetch the small local model (90 MB) that finds a link by its meaning."""
    from netgent.synthesis.embeddings import MODEL, fetch

    fetch()
    click.echo(f"{MODEL} is ready.")
