"""`weigh`."""

import click

from foafrec.cli.options import configured, json_option, standpoint_options
from foafrec.settings import Settings


@click.command("weigh")
@click.argument("path", metavar="MODEL")
@standpoint_options
@json_option
@configured
def weigh_command(settings: Settings, path: str, viewer: str | None, as_json: bool) -> None:
    """Weigh competing hypotheses against the evidence in a TOML file."""
    from foafrec.report.terminal import say_json
    from foafrec.report.weigh import analysis_json, show_analysis
    from foafrec.weigh import analyse, read_model

    model = read_model(path)
    analysis = analyse(model)
    if as_json:
        say_json(analysis_json(analysis))
    else:
        show_analysis(analysis)
