"""Time the everyday commands, small and large: `python -m benchmarks.commands.run`.

Each line gives processor time, with start-up, and the peak memory, which is never less than this script's.
The store, settings and keyring are temporary.
"""

import os
import random
import shlex
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.exchange.run import measure

EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
COMMANDS = """\
crawl -q {examples}/web/alice.ttl
status
changes
keys
seeds
subjects tea
block Eve
verify {examples}/web/alice.ttl
export --subject tea tea.graphml
export all.nq
report --subject tea -o tea.html
site directory
weigh {examples}/water-bill.toml
weigh largest.toml
--db a.db import ratings-30000.csv --scale 1 5
--db b.db import ratings-300000.csv --scale 1 5
--db me.db init --name Me --email me@example.org --create-key --no-passphrase
--db me.db recommend bob@example.org --subject tea --new-subject --word good
--db me.db withdraw bob@example.org --subject tea
--db me.db recommend --from people-1000.csv --subject tea --new-subject --word good
--db me.db withdraw --all
--db me.db recommend --from people-10000.csv --subject tea --new-subject --word good"""


def write_inputs() -> None:
    chance = random.Random(1)
    for rows in (30_000, 300_000):
        pairs = (chance.sample(range(rows // 10), 2) for _ in range(rows))
        with Path(f"ratings-{rows}.csv").open("w") as file:
            file.write("rater,rated,rating,date,comment\n")
            file.writelines(
                f"Person {a},Person {b},{chance.randint(1, 5)},2025-01-15,Met {b}\n" for a, b in pairs
            )
    for rows in (1000, 10_000):
        lines = [f"Member {n} <m{n}@example.org>" for n in range(rows)]
        Path(f"people-{rows}.csv").write_text("\n".join(["rated", *lines]))
    lines = ['question = "Which?"', "[hypotheses]", *(f'h{n} = {{ label = "H{n}" }}' for n in range(30))]
    for item in range(200):
        given = ", ".join(f"h{n} = {chance.uniform(0.1, 0.9):.2f}" for n in range(30))
        lines += [
            "[[evidence]]",
            f'name = "Item {item}"',
            f"given = {{ {given} }}",
            "value = true" * (item % 2),
        ]
    Path("largest.toml").write_text("\n".join(lines))


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        os.chdir(folder)
        Path("gnupg").mkdir(0o700)
        os.environ.update(GNUPGHOME=f"{folder}/gnupg", FOAFREC_CONFIG=f"{folder}/settings.toml")
        os.environ.update(FOAFREC_DB="example.db", FOAFREC_OFFLINE="true")
        write_inputs()
        for line in COMMANDS.splitlines():
            measure(line, shlex.split(line.format(examples=shlex.quote(str(EXAMPLES)))))
