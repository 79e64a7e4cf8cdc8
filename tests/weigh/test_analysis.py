import json
import random
from math import prod

import pytest
from pytest import approx

from tests.support.command import ROOT

WEATHER = "[hypotheses]\nrain = 0.8\ndry = 0.2\n"
COIN = "[hypotheses]\nbent = 0.5\nfair = 0.5\n"


def item(name, **fields):
    return f'[[evidence]]\nname = "{name}"\n' + "".join(f"{key} = {x}\n" for key, x in fields.items())


def inline(pairs):
    return "{" + ", ".join(f"{key} = {value}" for key, value in dict(pairs).items()) + "}"


def test_geese_on_the_lake(weigh):
    geese = WEATHER + item("geese", given="{rain = 0.02, dry = 0.025}", value="true")
    for fusion in ("", 'fusion = "consensus"\n'):
        assert weigh(fusion + geese)["likelihood"] == approx({"rain": 0.7619, "dry": 0.2381}, abs=5e-5)


@pytest.mark.parametrize("seed", range(10))
def test_any_number_of_certain_items_give_bayes_rule(weigh, seed):
    draw = random.Random(seed)
    priors = {"a": 0.1, "b": 0.2, "c": 0.3, "d": 0.4}
    signs = [({h: draw.randint(1, 99) / 100 for h in priors}, draw.random() < 0.5) for _ in range(seed + 1)]
    toml = f"hypotheses = {inline(priors)}\n" + "".join(
        item(n, given=inline(given), value=json.dumps(seen)) for n, (given, seen) in enumerate(signs)
    )
    joint = {
        h: p * prod(given[h] if seen else 1 - given[h] for given, seen in signs) for h, p in priors.items()
    }
    assert weigh(toml)["likelihood"] == approx({h: p / sum(joint.values()) for h, p in joint.items()})


def test_a_cause_sets_the_prior_that_a_sign_then_updates(weigh):
    clouds = item("clouds", if_true="{rain = 0.9}", if_false="{rain = 0.5}", value="false")
    geese = item("geese", given="{rain = 0.2, dry = 0.6}", value="true")
    assert weigh(WEATHER + clouds)["likelihood"]["rain"] == approx(0.5)
    assert weigh(WEATHER + clouds + geese)["likelihood"]["rain"] == approx(0.25)


def test_consensus_adds_odds_where_bayes_multiplies_them(weigh):
    twice = "".join(item(n, given="{bent = 0.8, fair = 0.2}", value="true") for n in range(2))
    report = weigh('fusion = "consensus"\n' + COIN + twice)
    assert report["likelihood"]["bent"] == approx(7 / 8)
    assert report["by_fusion"]["bayes"]["likelihoods"]["bent"] == approx(16 / 17)
    assert "By Bayes' rule" in report["notes"][0]


def test_judgements_in_words_are_fused_by_consensus(weigh):
    report = weigh(COIN + item("heads", given='{bent = "Very likely", fair = "even chance"}', value='"yes"'))
    assert report["fusion"] == "consensus"
    assert report["likelihood"]["bent"] == approx(0.9 / 1.4)


def test_a_cause_in_plain_numbers_does_not_silence_the_other_items(weigh):
    cause = item("minted badly", if_true="{bent = 0.6}", if_false="{bent = 0.4}", value="true")
    sign = item("tails", given='{bent = "almost impossible", fair = "likely"}', value="true")
    assert weigh(COIN + cause + sign)["leaders"] == ["fair"]


def test_the_method_of_pope_and_josang(weigh, data):
    vectors = json.loads((data / "vectors.json").read_text(encoding="utf-8"))["vectors"]
    case = next(case for case in vectors if case["operator"].startswith("ach_sl"))
    hypotheses = {f"h{n}": h for n, h in enumerate(case["inputs"]["hypotheses"])}

    def opinion(x):
        return inline(zip(("belief", "disbelief", "uncertainty"), x, strict=False))

    toml = f"hypotheses = {inline((key, h['base_rate']) for key, h in hypotheses.items())}\n"
    for n, keys in enumerate([("if_true", "if_false"), ("given", "given_not")]):
        value = case["inputs"]["evidence"][n]
        judged = {
            key: inline((name, opinion(h["items"][n][side])) for name, h in hypotheses.items())
            for key, side in zip(keys, ("given_true", "given_false"), strict=True)
        }
        toml += item(n, value=opinion(value), base_rate=value[3], **judged)
    rows = {row["id"]: row for row in weigh(toml)["hypotheses"]}
    for name, expected in zip(hypotheses, case["expected"]["opinions"], strict=True):
        assert [rows[name][key] for key in ("belief", "disbelief", "uncertainty", "base_rate")] == approx(
            expected
        )


@pytest.mark.parametrize("value", ['"unknown"', "{belief = 1e-9}"])
@pytest.mark.parametrize("fusion", ["consensus", "bayes"])
def test_what_is_not_known_changes_nothing(weigh, value, fusion):
    sign = item("geese", given="{rain = 0.02, dry = 0.9}", value=value)
    cause = item("clouds", if_true="{rain = 0.95}", if_false="{rain = 0.1}", value=value)
    report = weigh(f'fusion = "{fusion}"\n' + WEATHER + sign + cause)
    assert report["likelihood"]["rain"] == approx(0.8)
    assert report["hypotheses"][0]["uncertainty"] == approx(1)


def test_what_to_find_out_next_is_what_is_open_and_telling(weigh):
    report = weigh(
        COIN
        + item("faint", given="{bent = 0.6, fair = 0.4}")
        + item("decisive but most rare", given="{bent = 0.001, fair = 0}")
        + item("useless", given="{bent = 0.7, fair = 0.7}")
        + item("telling", given="{bent = 0.9, fair = 0.1}")
    )
    assert report["find_out_next"] == ["telling", "faint", "decisive but most rare"]
    telling = report["evidence"][0]
    assert (telling["diagnosticity"], telling["expected_shift"]) == approx((0.8, 0.4))


def test_sensitivity_names_the_item_that_the_lead_rests_on(weigh):
    report = weigh(
        COIN
        + item("telling", given="{bent = 0.9, fair = 0.1}", value="true")
        + item("faint", given="{bent = 0.6, fair = 0.4}", value="true")
    )
    telling, faint = report["evidence"]
    assert (telling["changes_lead"], faint["changes_lead"]) == (True, False)
    assert telling["sensitivity"] == approx(27 / 29 - 1 / 7)
    assert report["find_out_next"] == []


def test_a_tie_is_called_a_tie(foafrec, model):
    assert 'A tie, at 0.50 each: "bent" and "fair".' in foafrec("weigh", model(COIN)).out


def test_a_cause_that_contradicts_the_base_rates_is_pointed_out(weigh):
    notes = weigh(WEATHER + item("clouds", if_true="{rain = 0.6}", if_false="{rain = 0.1}"))["notes"]
    assert notes[-1].startswith('Check "clouds"')


def test_items_that_rule_everything_out_are_named(foafrec, model):
    proofs = item("one", given="{bent = 1, fair = 0}", value="true")
    assert (
        "false"
        not in foafrec(
            "weigh", model(COIN + proofs + item("open", given="{bent = 1, fair = 0}")), "--json"
        ).json["evidence"][1]["scenarios"]
    )
    proofs += item("other", given="{bent = 0, fair = 1}", value="true")
    assert 'ruled out by one of these: "one", "other"' in foafrec("weigh", model(COIN + proofs), code=1).err


def test_the_example(foafrec):
    printed = foafrec("weigh", ROOT / "examples" / "water-bill.toml").out
    assert 'Most likely: "A leaking pipe"' in printed
    assert "Find out next:\n  1. Dye in the cistern" in printed
