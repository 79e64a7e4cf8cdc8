"""`foafrec weigh`"""

import click

from foafrec.cli.options import configured, json_option, standpoint_options
from foafrec.cli.report import deliver, private_option
from foafrec.settings import Settings


@click.command("weigh")
@click.argument("path", metavar="MODEL")
@click.option("--output", "-o", metavar="FILE", help="Write an HTML page instead; - for stdout.")
@private_option
@standpoint_options
@json_option
@configured
def weigh_command(
    settings: Settings,
    path: str,
    output: str | None,
    include_private: bool,
    viewer: str | None,
    as_json: bool,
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
    from foafrec.report.terminal import say_json
    from foafrec.report.weigh import analysis_json, show_analysis
    from foafrec.weigh import analyse, read_model

    if as_json and output == "-":
        raise click.UsageError("--json and -o - cannot both have stdout.")
    model = read_model(path)
    if any(item.source for item in model.items):
        from foafrec.store import Store
        from foafrec.weigh.live import look_up

        with Store(settings=settings, create=False) as store:
            model = look_up(model, store, viewer, private=include_private or not output)
    analysis = analyse(model)
    if output:
        from foafrec.report.page.weigh import analysis_page

        deliver(analysis_page(analysis), output)
    if as_json:
        say_json(analysis_json(analysis))
    elif not output:
        show_analysis(analysis)
