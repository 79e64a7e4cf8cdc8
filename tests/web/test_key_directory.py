import pytest

from foafrec.web import key_directory_urls


def test_the_example_of_the_web_key_directory_draft():
    key = "hu/iy9q119eutrkn8s1mk4r39qejnbu3n5q?l=Joe.Doe"
    assert key_directory_urls("Joe.Doe@Example.ORG") == [
        f"https://openpgpkey.example.org/.well-known/openpgpkey/example.org/{key}",
        f"https://example.org/.well-known/openpgpkey/{key}",
    ]


def test_a_mailbox_stays_text_in_the_address():
    _, direct = key_directory_urls("mailto:a+b&c#@bücher.example")
    assert direct.startswith("https://xn--bcher-kva.example/")
    assert direct.endswith("?l=a%2Bb%26c%23")


@pytest.mark.parametrize(
    "mailbox",
    ["", "a", "@a.example", "a@localhost", "a@127.0.0.1", "a@a.example:22", "a@a.example/b", "a@a..b"],
)
def test_a_faulty_mailbox_has_no_key_directory(mailbox):
    assert key_directory_urls(mailbox) == []


def test_a_sharp_s_is_not_another_domain():
    assert key_directory_urls("a@faß.example")[1].startswith("https://xn--fa-hia.example/")
