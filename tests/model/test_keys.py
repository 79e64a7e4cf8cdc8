import pytest

from foafrec.model.keys import invalidity, is_in_future


@pytest.mark.parametrize(
    "revoked, key_expires, signature_expires, verdict",
    [
        (False, None, None, None),
        (False, 101, 101, None),
        (False, 100, None, "key-expired"),
        (False, None, 100, "signature-expired"),
        (False, 50, 40, "key-expired"),
        (True, 50, 40, "key-revoked"),
    ],
)
def test_validity_ends_at_the_expiry_time_and_revocation_is_named_first(
    revoked, key_expires, signature_expires, verdict
):
    assert invalidity(100, revoked, key_expires, signature_expires) == verdict


def test_a_signature_may_be_ahead_by_the_clock_skew():
    assert [is_in_future(signed_at, 100, 10) for signed_at in (110, 111)] == [False, True]
