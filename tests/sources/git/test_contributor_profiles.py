"""`show` and `site` on a repository, alone and beside the signed web."""

import pytest


@pytest.fixture
def show(foafrec):
    return lambda *arguments: foafrec("show", *arguments, "--json").checked("show")


def labels(profile):
    return {row["subject"]["label"] for row in profile["subjects"]}


def names(people):
    return [person["name"] for person in people]


def test_a_profile_agrees_with_each_folders_ranking(foafrec, project, show):
    foafrec("import", project.done())
    profile = show("Rita")
    assert labels(profile) == {".", "src", "src/parser"}
    for row in profile["subjects"]:
        experts = foafrec("experts", "-s", row["subject"]["uri"], "--json").json["experts"]
        assert (experts[row["rank"] - 1]["name"], experts[row["rank"] - 1]["belief"]) == (
            "Rita",
            row["belief"],
        )
    assert sorted(names(profile["recommended_by"])) == ["Ann", "Meg"]
    assert names(profile["recommends"]) == ["Ann"]
    assert names(profile["introduction"]) == ["the repository widget", "Meg", "Rita"]
    assert names(show("rita@example.org", "--as", "Ann")["introduction"]) == ["Ann", "Rita"]
    assert "reviewed 8 commits" in foafrec("show", "Rita").out
    assert 'Did you mean "Rita"' in foafrec("show", "Ritta", code=1).err


@pytest.fixture
def both(foafrec, web, repo):
    """Alice knows Bob and Carol. The history gives Carol's mailbox to Mallory, and Eve's to Bob."""
    web.person("alice").recommends("bob", 0.9).recommends("carol", 0.8)
    web.crawl()
    repo.times(5, "Bob", "lib/x", reviewers=["Mallory"]).times(5, "Carol", "doc/x").commit("Eve", "lib/x")
    mailmap = "Mallory <mallory@example.org> <carol@example.org>\nBob <bob@example.org> <eve@example.org>"
    foafrec("import", repo.commit("Mallory", ".mailmap", contents=mailmap).done())


@pytest.mark.usefixtures("both")
def test_the_same_mailbox_is_found_in_the_signed_web(web, show):
    profile = show("bob@example.org")
    assert profile == show("bob")
    assert profile["person"]["id"] == web.person("bob").key.fingerprint
    assert {"tea", "lib"} <= labels(profile)
    assert "doc" in labels(show("Mallory"))


@pytest.mark.usefixtures("both")
def test_a_mailmap_joins_nobody_outside_its_repository(show):
    assert labels(show("carol@example.org")) == {"tea"}
    assert "tea" not in labels(show("mallory@example.org")) | labels(show("eve@example.org"))
    assert "lib" in labels(show("eve@example.org"))


def pages_of(foafrec, folder, *options):
    foafrec("site", folder, *options)
    return "".join(path.read_text(encoding="utf-8") for path in folder.rglob("*.*"))


def test_a_directory_has_folders_and_people_but_no_mailbox_path_or_title(foafrec, project, tmp_path):
    foafrec("import", project.done())
    text = pages_of(foafrec, tmp_path / "site")
    assert all(
        part in text for part in ("Rita", "src/parser", "an imported repository", "reviewed 8 commits")
    )
    assert not [part for part in ("@example", str(tmp_path), "Read numbers", "widget") if part in text]
    assert len(list((tmp_path / "site/subjects").iterdir())) == 4
    assert "Rita" not in pages_of(foafrec, tmp_path / "site", "--exclude", "rita@example.org")


@pytest.mark.usefixtures("both")
def test_a_directory_gives_one_page_to_someone_who_is_in_both(foafrec, tmp_path):
    assert "Mallory" in pages_of(foafrec, tmp_path / "site")
    assert len(list((tmp_path / "site/people").iterdir())) == 5  # four people and their index
