"""Reading a repository that may be anyone's, in whatever state it is."""

import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from foafrec.sources.git.history import read_history
from foafrec.sources.git.log import locate, open_log
from foafrec.sources.git.people import is_bot, split_contact
from tests.support.repositories import GITHUB, Repo


def history_of(path):
    with open_log(locate(path)) as log:
        return read_history(log)


def names(history, numbers):
    return [history.people[number].name for number in numbers]


def imported(foafrec, path, *options):
    return foafrec("import", path, "--json", *options).checked("import")["imported_repository"]


def clone(repo, target, *options):
    repo.git("config", "uploadpack.allowFilter", "true")
    repo.git("clone", "--quiet", *options, repo.path.as_uri(), target)
    return target


@pytest.fixture
def tripwire(tmp_path):
    """A program, and the file that it leaves if it is ever started."""
    program, trace = tmp_path / "program", tmp_path / "started"
    program.write_text(f"#!/bin/sh\necho started >> {trace}\nexit 1\n")
    program.chmod(0o755)
    return program, trace


def test_the_configuration_starts_no_program_and_changes_no_result(project, tripwire):
    program, trace = tripwire
    tree = project.git("-C", project.done(), "rev-parse", "HEAD^{tree}", "HEAD").decode().split()
    signed = (
        f"tree {tree[0]}\nparent {tree[1]}\nauthor A <a@example.org> 1 +0000\n"
        "committer A <a@example.org> 1 +0000\n"
        "gpgsig -----BEGIN PGP SIGNATURE-----\n x\n -----END PGP SIGNATURE-----\n\nSigned\n"
    )
    head = project.git("hash-object", "-t", "commit", "-w", "--stdin", stdin=signed.encode())
    project.git("update-ref", "HEAD", head.decode().strip())
    before = history_of(project.path)
    for key in ("gpg.program", "core.pager", "core.fsmonitor", "diff.external", "trailer.reviewed-by.cmd"):
        project.git("config", key, program)
    for key, value in {
        "log.showSignature": "true",
        "trailer.separators": "=",
        "log.showRoot": "false",
    }.items():
        project.git("config", key, value)
    assert history_of(project.path) == before
    assert not trace.exists()
    project.git("log", "-1")
    assert trace.exists()


def test_a_clone_without_blobs_is_read_and_one_without_trees_fetches_nothing(
    foafrec, project, tmp_path, tripwire
):
    project.commit("Meg", ".mailmap").done()
    program, trace = tripwire
    for kind in ("blob:none", "tree:0"):
        target = clone(project, tmp_path / kind[:4], "--bare", f"--filter={kind}")
        project.git("-C", target, "config", "remote.origin.uploadpack", program)
    assert imported(foafrec, tmp_path / "blob")["commits"] == 19
    assert "--filter=tree:0 will not do" in foafrec("import", tmp_path / "tree", code=1).err
    assert not trace.exists()


def test_a_subfolder_a_worktree_and_a_bare_clone_give_the_same_history(project, tmp_path, monkeypatch):
    expected = history_of(project.done())
    project.git("checkout", "--force", "main")
    project.git("worktree", "add", tmp_path / "second")
    bare = clone(project, tmp_path / "widget.git", "--bare")
    monkeypatch.setenv("GIT_DIR", str(tmp_path))  # as in another repository's hook
    for path in (project.path / "src", project.path / ".git", bare):
        assert (locate(path).name, history_of(path)) == ("widget", expected)
    assert history_of(tmp_path / "second") == expected


def test_sha256_repositories_are_read(tmp_path):
    path = Repo(tmp_path / "new", "--object-format=sha256").commit("Ann", "a/b").done()
    assert history_of(path).folders == {".", "a"}


def test_an_empty_repository_is_explained(foafrec, repo):
    assert "no commits yet" in foafrec("import", repo.path, code=1).err


def test_a_shallow_clone_is_explained(foafrec, project, tmp_path):
    project.done()
    assert (
        "git fetch --unshallow" in foafrec("import", clone(project, tmp_path / "s", "--depth=1"), code=1).err
    )


def test_a_plain_folder_is_explained(foafrec, tmp_path):
    assert "not a git repository" in foafrec("import", tmp_path, code=1).err


def test_a_missing_git_is_explained(foafrec, project, monkeypatch):
    path = project.done()
    monkeypatch.setenv("PATH", "")
    assert "needs git" in foafrec("import", path, code=1).err


def test_a_history_of_bots_alone_is_explained(foafrec, repo):
    path = repo.commit("renovate[bot] <r@example.org>", "a").done()
    assert "no commit by a person" in foafrec("import", path, code=1).err


def test_odd_file_names_and_messages_keep_commits_apart(repo):
    odd = ["a b/\nc", "año/x", "\n/y", "latin\udce9/z", '-"q"/w']
    repo.commit("Ann", *odd, title="").commit("Bob").commit("Cy", "top", title="\x01\x1b[2J\udcff")
    history = history_of(repo.done())
    assert [sorted(change.files) for change in history.changes] == [
        ["."],
        ["\n", '-"q"', "a b", "año", "latin\ufffd"],
    ]


def test_trailers_are_read_in_any_case_and_form(repo):
    repo.commit("Dee", "x").commit("Eve", "x")
    trailers = [
        "reviewed-BY: Rita <RITA@example.org> # for the parser",
        "Acked-by: rita@example.org",
        'Acked-by: "Smith, Ned" <ned@example.org>',
        "Reviewed-by: Dee",
        "Reviewed-by: the usual suspects",
        "Reviewed-by: Ann <ann@example.org>",
        "Tested-by: Eve <eve@example.org>",
        "Co-authored-by: Cy <cy@example.org>",
    ]
    history = history_of(repo.commit("Ann", "x", trailers=trailers).done())
    assert names(history, history.changes[0].reviewers) == ["Rita", "Smith, Ned", "Dee"]
    assert names(history, history.changes[0].authors) == ["Ann", "Cy"]


@pytest.mark.parametrize("committed", [True, False])
def test_the_mailmap_joins_authors_and_trailers(repo, committed):
    mailmap = "Rita Ray <rita@example.org> <rr@old.example>\nRita Ray <rita@example.org>\n"
    repo.commit("R <rr@old.example>", "x").commit("Rita", "x").commit(
        "Ann", "x", reviewers=["r <RR@old.example>"]
    )
    if committed:
        repo.commit("Ann", ".mailmap", contents=mailmap)
    else:
        (repo.path / ".mailmap").write_text(mailmap)
    assert list(history_of(repo.done()).people.values()) == [
        ("Ann", "ann@example.org", ()),
        ("Rita Ray", "rita@example.org", ("rr@old.example",)),
    ]


def test_namesakes_stay_apart_and_no_name_is_a_mailbox(repo):
    for who in ("Jo <jo@a.example>", "Jo <jo@b.example>", "kim@c.example <kim@c.example>", "Lee <>"):
        repo.commit(who, "x")
    assert sorted(x.name for x in history_of(repo.done()).people.values()) == ["Jo", "Jo", "Lee", "kim"]


def test_whoever_merges_accepts_the_work_but_not_by_merging_the_main_line_into_a_branch(repo):
    repo.commit("Meg", "base").commit("Ann", "a", branch="topic", title="topic")
    repo.commit("Bob", "b", title="main").commit("Ann", "b", branch="topic", merge="main")
    repo.commit("Meg", "a", committer=GITHUB, merge="topic", reviewers=["Rita"])
    history = history_of(repo.done())
    roles = {x.title: names(history, [x.acceptor, *x.reviewers]) for x in history.changes}
    assert (roles["topic"], roles["main"]) == (["Meg", "Rita"], ["Bob"])


def test_a_commit_from_the_future_does_not_age_the_others(repo):
    history = history_of(repo.commit("Ann", "x").commit("Bob", "x", days=60_000).done())
    assert len({change.time for change in history.changes}) == 1


@pytest.mark.parametrize(
    ("contact", "bot"),
    [
        ("dependabot[bot] <49699333+dependabot[bot]@users.noreply.github.com>", True),
        (GITHUB, True),
        ("Renovate Bot <bot@renovateapp.com>", True),
        ("kernel test robot <lkp@example.org>", True),
        ("GitHub Actions <action@github.com>", True),
        ("Cam Talbot <talbot@example.org>", False),
        ("Leeroy Jenkins <12+leeroy@users.noreply.github.com>", False),
        ("Ana Ricci <ana@robot.example>", False),
    ],
)
def test_bots_are_told_from_people(contact, bot):
    assert is_bot(*split_contact(contact)) == bot


@given(st.text(alphabet='ab @<>(),"\t\r.', max_size=20))
def test_any_contact_makes_one_line_that_git_can_map(contact):
    name, mailbox = split_contact(contact)
    assert not set(name + mailbox) & set("<>\r\n")


def test_the_import_says_which_evidence_it_had(foafrec, repo):
    repo.commit("Ann", "x", committer=GITHUB).done()
    assert "Evidence: authorship only." in foafrec("import", repo.path).out
    repo.pull_request("Bob", "x", "Meg").times(2, "Bob", "x", committer="Meg", reviewers=["Rita"])
    report = imported(foafrec, repo.done())
    assert report["evidence"] == {"reviewed": 2, "applied": 2, "merged": 1, "coauthored": 0}
    assert (report["replaced"], report["bots"], report["people"]) == (True, ["GitHub"], 4)


def test_another_repository_of_the_same_name_replaces_nothing(foafrec, project, tmp_path):
    imported(foafrec, project.done())
    other = Repo(tmp_path / "other" / "widget").commit("Zoe", "x").done()
    assert "--name" in foafrec("import", other, code=2).err
    imported(foafrec, other, "--name", "gadget")
    assert imported(foafrec, other)["name"] == "gadget"
    assert imported(foafrec, shutil.copytree(project.path, tmp_path / "moved" / "widget"))["replaced"]
    foafrec("import", "--remove", "widget")
    assert [x["name"] for x in foafrec("import", "--list", "--json").checked("import")["repositories"]] == [
        "gadget"
    ]


def test_a_revision_ends_the_history(foafrec, project):
    assert imported(foafrec, project.done(), "--revision", "main~3")["commits"] == 15
    assert "no commit" in foafrec("import", project.path, "--revision=--all", code=1).err
