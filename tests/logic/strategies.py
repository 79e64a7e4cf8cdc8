"""Opinions for property tests, with the corners as likely as the middle."""

from hypothesis import strategies as st

from foafrec import Opinion

shares = st.one_of(st.sampled_from([0, 0.5, 1]), st.integers(0, 1000).map(lambda n: n / 1000))
base_rates = st.integers(1, 999).map(lambda n: n / 1000)


@st.composite
def opinions(draw, base_rate=shares, uncertainty=shares):
    u, lean = draw(uncertainty), draw(shares)
    return Opinion((1 - u) * lean, (1 - u) * (1 - lean), u, draw(base_rate))


def at(opinion, base_rate):
    return Opinion(*opinion[:3], base_rate)


def is_sound(opinion):
    return all(0 <= x <= 1 for x in opinion) and abs(sum(opinion[:3]) - 1) < 1e-9
