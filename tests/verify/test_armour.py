"""Armour as mail programs, web forms and blogs leave it."""

import json
import re
import textwrap
import time

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.settings import Settings
from foafrec.verify import check_signature, read_keys
from tests.support.web import Signer

ALICE = Signer("Alice", "alice@example.org")
HEADER = f"Version: GnuPG v2.0.22 (GNU/Linux)\nComment: https://example.org/?a=b {'AB' * 32}\n"
KEY, SIGNATURE = (
    text.decode().replace("-----\n", f"-----\n{HEADER}", 1) for text in (ALICE.public, ALICE.sign(b"text"))
)
CHANGES = {
    "checksum on the last line": lambda text: re.sub(r"\n(=....\n)", r"\1", text),
    "end on the checksum line": lambda text: text.replace("\n-----END", "-----END"),
    "one line": lambda text: " ".join(text.split()),
    "no blank line": lambda text: text.replace("\n\n", "\n"),
    "double spaced": lambda text: text.replace("\n", "\n\n"),
    "no checksum": lambda text: re.sub(r"\n=....\n", "\n", text),
    "wrong checksum": lambda text: re.sub(r"\n=....\n", "\n=AAAA\n", text),
    "no padding": lambda text: re.sub(r"=*\n(=....\n)", r"\1", text),
    "no last line": lambda text: text.partition("-----END")[0],
    "quoted-printable": lambda text: text.replace("=", "=3D"),
    "quoted in a reply": lambda text: textwrap.indent(text, "> "),
    "dash-escaped": lambda text: re.sub("(?m)^-", "- -", text),
    "typographic dashes": lambda text: text.replace("-----", "—–"),
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "a JSON string": json.dumps,
    "gpg --enarmor": lambda text: re.sub("PUBLIC KEY BLOCK|SIGNATURE", "ARMORED FILE", text),
}


def verdict(signature, key):
    return check_signature(b"text", signature.encode(), [key.encode()], Settings(), now=time.time()).verdict


@pytest.mark.parametrize("change", CHANGES)
def test_changed_armour_is_read(change):
    assert verdict(CHANGES[change](SIGNATURE), CHANGES[change](KEY)) == "valid"


@given(st.integers(1, 200), st.sampled_from(["\n", "\r\n", " ", "\t\n"]))
def test_the_data_may_be_folded_anywhere(width, line_end):
    head, data, end = re.fullmatch(r"(.*\n\n)(.*)(\n-----END.*)", KEY, re.DOTALL).groups()
    folded = line_end.join(re.findall(f".{{1,{width}}}", data.replace("\n", "")))
    assert verdict(SIGNATURE, head + folded + end) == "valid"


def test_the_folded_reference_key(data):
    (key,) = read_keys((data / "faults" / "folded.key").read_bytes(), Settings())
    assert key.mailboxes == ("ana@example.org",)


def test_armour_that_lacks_data_is_malformed():
    assert verdict(SIGNATURE, KEY[: len(KEY) // 2]) == "malformed"
