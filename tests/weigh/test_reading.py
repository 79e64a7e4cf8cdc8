import contextlib

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from pytest import approx

from foafrec import FoafrecError
from foafrec.weigh import analyse, read_model

GEESE = """\
[hypotheses]
rain = 0.8
dry = 0.2

[[evidence]]
name = "Geese"
given = { rain = 0.02, dry = 0.025 }
value = true
"""
GIVEN = "given = { rain = 0.02, dry = 0.025 }"


@pytest.mark.parametrize(
    "toml",
    [
        "\ufeff" + GEESE.replace("\n", "\r\n"),
        GEESE.replace("0.8", '"80 %"').replace("0.025", '"2.5%"').replace("0.02,", '".02",'),
        GEESE.replace("dry = 0.2", 'dry = { label = "No rain" }'),
        GEESE.replace("0.8\n", "0.792\n").replace("0.2\n", "0.198\n"),
        GEESE.replace("true", '"True"'),
        GEESE.replace("true", "1"),
        GEESE.replace("true", '"certain"'),
        GEESE.replace(GIVEN, "given.rain = 0.02\ngiven.dry = 0.025"),
    ],
)
def test_other_ways_to_write_the_same_model(weigh, toml):
    assert weigh(toml)["likelihood"]["rain"] == approx(16 / 21)


@pytest.mark.parametrize(
    ("typed", "masses"),
    [
        ("0.7", (0.7, 0.3, 0)),
        ('"likely"', (0.7, 0.3, 0)),
        ('"no"', (0, 1, 0)),
        ("{ belief = 0.6 }", (0.6, 0, 0.4)),
        ("{ disbelief = 0.6 }", (0, 0.6, 0.4)),
        ("{ belief = 0.6, uncertainty = 0.1 }", (0.6, 0.3, 0.1)),
        ("{ positive = 6, negative = 2 }", (0.6, 0.2, 0.2)),
    ],
)
def test_values(model, typed, masses):
    assert read_model(model(GEESE.replace("true", typed))).items[0].value[:3] == approx(masses)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "rain = 0.8",
            "rain = 0,8",
            "not valid TOML: Expected newline or end of document after a statement (at line 2",
        ),
        (
            "rain = 0.8",
            "rain = 0.5",
            "hypotheses: exactly one is true, so the base rates must sum to 1, not 0.7",
        ),
        (
            "rain = 0.8",
            "rain = 80",
            'hypotheses.rain.base_rate: must be from 0 to 1, not 80. For a percentage, write "80%"',
        ),
        ("rain = 0.8", "rain =\xa00.8", r"It reads: 'rain =\xa00.8'"),
        ("rain = 0.8", "rain = nan", "must be from 0 to 1, not nan"),
        ("rain = 0.8", "rain = 0", "hypotheses.rain.base_rate: must be more than 0"),
        ("rain = 0.8\n", "", "hypotheses: list from 2 to 30"),
        ("[hypotheses]", "[hypothesis]", 'unknown key, "hypothesis"; did you mean "hypotheses"?'),
        ("[hypotheses]", 'fusion = "vote"\n[hypotheses]', 'fusion: must be "consensus" or "bayes"'),
        ("[[evidence]]", "[evidence]", "evidence: start each item with [[evidence]]"),
        ('name = "Geese"', "", "evidence[1]: needs a name"),
        ("rain = 0.02", "rian = 0.02", 'evidence[1].given: has an unknown key, "rian"; did you mean "rain"?'),
        ("rain = 0.02,", "", "evidence[1].given: lacks rain"),
        ("0.025", '"perhaps"', 'evidence[1].given.dry: "perhaps" is not one of the words: impossible,'),
        (
            "0.025",
            '"0,025"',
            'evidence[1].given.dry: must be a probability such as 0.7, "70%" or "likely", not "0,025"',
        ),
        (GIVEN, "given = { rain = 0, dry = 0 }", "evidence[1].value: is impossible under every hypothesis"),
        (GIVEN, "if_true = { rain = 0.9 }", "evidence[1]: needs either given"),
        (
            GIVEN,
            "if_true = { rain = 0.9, dry = 0.5 }\nif_false = { rain = 0.1 }",
            "evidence[1].if_true: exactly one",
        ),
        (
            "true",
            "{ belief = 0.8, disbelief = 0.5 }",
            "evidence[1].value: belief, disbelief and uncertainty sum to 1.3",
        ),
        ("true", "{ uncertainty = 0.5 }", "evidence[1].value: an uncertainty needs a belief or a disbelief"),
        ("true", "{ positive = -1 }", "evidence[1].value: evidence counts must be"),
        ("true", '{ person = "bob" }', "evidence[1].value: a live value takes a subject"),
        ("value = true", f'[[evidence]]\nname = "Geese"\n{GIVEN}', '2 items are named "Geese"'),
    ],
)
def test_a_fault_gets_its_key_and_its_cause(foafrec, model, old, new, message):
    assert message in foafrec("weigh", model(GEESE.replace(old, new)), code=1).err


@pytest.mark.parametrize(
    ("body", "message"),
    [
        (GEESE.encode("utf-16"), "Save it as UTF-8"),
        (b"#" * 2_000_000, "the limit for a model"),
        (b"a = " + b"[" * 100_000, "nested"),
        (GEESE + "[[evidence]]\n" * 200, "has 201 items, and the limit is 200"),
    ],
    ids=["encoding", "size", "nesting", "items"],
)
def test_files_that_are_refused(foafrec, model, body, message):
    assert message in foafrec("weigh", model(body), code=1).err


def test_a_missing_file(foafrec, tmp_path):
    assert "none.toml: No such file" in foafrec("weigh", tmp_path / "none.toml", code=1).err


oddities = st.sampled_from(
    [
        *(
            "0",
            "1",
            "0.5",
            "1e-320",
            "-inf",
            "9" * 400,
            "true",
            '""',
            '"certain"',
            '"impossible"',
            '"likely"',
        ),
        *(
            "[]",
            "{}",
            "2027-01-01",
            "{ belief = 1e-320 }",
            "{ positive = 1e15 }",
            f"{{ positive = -{'9' * 400} }}",
        ),
    ]
)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(oddities, min_size=5, max_size=5), st.sampled_from(["consensus", "bayes"]))
def test_odd_values_give_an_answer_or_a_message(model, odd, fusion):
    toml = f'fusion = "{fusion}"\n' + GEESE.replace("0.025", odd[0]).replace("true", odd[1])
    toml += (
        f'[[evidence]]\nname = "Clouds"\nif_true.rain = {odd[2]}\nif_false.dry = {odd[3]}\nvalue = {odd[4]}'
    )
    with contextlib.suppress(FoafrecError):
        assert sum(analyse(read_model(model(toml))).conclusion.likelihoods) == approx(1)
