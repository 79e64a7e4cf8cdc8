"""`foafrec weigh`"""

import click

from foafrec import weigh
from foafrec.cli.options import configured, evaluation_options, json_option
from foafrec.cli.report import deliver, private_option
from foafrec.report import page
from foafrec.report.terminal import print_json
from foafrec.report.weigh import analysis_json, print_analysis
from foafrec.settings import Settings
from foafrec.store import Store


@click.command("weigh")
@click.argument("path", metavar="MODEL")
@click.option("--output", "-o", metavar="FILE", help="Write an HTML page instead; - for stdout.")
@private_option
@evaluation_options
@json_option
@configured
def weigh_command(
    settings: Settings, path: str, output: str | None, private: bool, viewer: str | None, as_json: bool
) -> None:
    """Weigh competing hypotheses against the evidence in a TOML file, such as:

    \b
    [hypotheses]
    rain = 0.8
    dry = 0.2
    [[evidence]]
    name = "Geese on the lake"
    given = { rain = 0.02, dry = 0.025 }
    value = true

    A value may also be live: { person = "Dave", subject = "Tea" }.
    """
    if as_json and output == "-":
        raise click.UsageError("--json and -o - cannot both have stdout.")
    model = weigh.read_model(path)
    if any(item.source for item in model.items):
        with Store(settings=settings, create=False) as store:
            model = weigh.look_up(model, store, viewer, private=private or not output)
    analysis = weigh.analyse(model)
    if output:
        deliver(page.analysis_page(analysis, private=private), output)
    if as_json:
        print_json(analysis_json(analysis))
    elif not output:
        print_analysis(analysis)
