"""`foafrec show`"""

from typing import Any

import click

from foafrec.cli.options import configured, evaluation_options, json_option, since_option
from foafrec.settings import Settings


@click.command("show")
@click.argument("person", required=False)
@evaluation_options
@since_option
@click.option("--full", is_flag=True, help="List everyone, however many there are.")
@json_option
@configured
def show_command(settings: Settings, full: bool, as_json: bool, **question: Any) -> None:
    """Show PERSON across all subjects: their results, who recommends them, and who could introduce you.

    With no PERSON, show who recommends you, and what you have said.

    \b
    foafrec show dave@example.org
    foafrec show
    """
    from foafrec.ask import show
    from foafrec.cli.cores import other_cores
    from foafrec.cli.store import store_to_report
    from foafrec.report.experts import print_caveats
    from foafrec.report.show import print_profile, show_json
    from foafrec.report.terminal import print_json

    with store_to_report(settings) as store, other_cores() as executor:
        profile = show(store, executor=executor, **question)
    if as_json:
        print_json(show_json(profile))
    else:
        print_profile(profile, full=full)
    print_caveats([subject for subject, _ in profile.subjects[:1]], profile.unheard)
