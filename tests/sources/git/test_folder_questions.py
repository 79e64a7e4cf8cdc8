"""Asking who knows a folder."""

import pytest

from foafrec.model.subjects import ANY_SUBJECT
from foafrec.sources.git.opinions import MOST_OPINIONS
from tests.support.repositories import GITHUB, Repo

FOLDER = "urn:foafrec:repository:widget:lib"


@pytest.fixture
def ask(foafrec):
    def experts(subject, *options):
        return foafrec("experts", "--subject", subject, "--json", *options).checked("experts")

    return experts


def names(answer):
    return [expert["name"] for expert in answer["experts"]]


def test_the_main_reviewer_leads_and_whoever_only_applies_patches_is_not_ranked(foafrec, project, ask):
    foafrec("import", project.done())
    answer = ask("src/parser")
    assert names(answer) == ["Rita", "Ann", "Pat", "Cy"]
    assert answer["viewer"]["name"] == "the repository widget"
    assert names(ask("src/net/socket.c")) == ["Ned", "Bob"]
    assert "heard but not an expert" in foafrec("explain", "Meg", "-s", "src/net", code=None).out


def test_merged_pull_requests_rank_their_authors(foafrec, repo, ask):
    repo.commit("Meg", "README")
    for author in ["Ann"] * 8 + ["Bob"] * 2 + ["dependabot[bot] <d@example.org>"] * 9:
        repo.pull_request(author, "lib/x", "Meg")
    foafrec("import", repo.done())
    assert names(ask("lib")) == ["Ann", "Bob"]


def test_squashed_pull_requests_rank_authors_and_coauthors(foafrec, repo, ask):
    repo.times(6, "Ann", "lib/x", committer=GITHUB)
    repo.times(2, "Bob", "lib/x", committer=GITHUB, trailers=["Co-authored-by: Ann <ann@example.org>"])
    foafrec("import", repo.commit("Cy", "lib/x", committer=GITHUB).done())
    assert names(ask("lib")) == ["Ann", "Bob", "Cy"]


def test_a_lone_author_is_the_expert_and_may_be_the_viewer(foafrec, repo, ask):
    foafrec("import", repo.commit("Ann", "x").done())
    assert names(ask(".")) == ["Ann"]
    assert "the only person" in ask(".", "--as", "Ann")["why_empty"]


def test_recent_work_outweighs_more_but_older_work(foafrec, repo, ask):
    foafrec(
        "import", repo.times(12, "Old", "a/x").commit("New", "a/x", days=1500).times(3, "New", "a/x").done()
    )
    assert names(ask("a")) == ["New", "Old"]


def test_a_sweeping_change_counts_little_in_each_folder(foafrec, repo, ask):
    repo.times(5, "Ann", "f0/x").times(9, "Sweeper", *(f"f{n}/x" for n in range(20)))
    foafrec("import", repo.done())
    assert names(ask("f0")) == ["Ann", "Sweeper"]


def test_a_folder_keeps_its_history_when_it_is_moved_twice(foafrec, repo, ask):
    repo.times(9, "Ann", "old/a.c", "old/b.c", "old/Makefile").times(9, "Bob", "gone/c.c", "gone/Makefile")
    for before, after in (("old", "mid"), ("mid", "lib/new")):
        files = ("a.c", "b.c", "Makefile")
        repo.commit("Mover", *(f"{after}/{x}" for x in files), delete=[before, "gone"])
    foafrec("import", repo.done())
    assert names(ask("lib/new"))[:2] == ["Ann", "Mover"]


def test_a_move_is_found_although_another_branch_went_on_in_the_old_folder(foafrec, repo, ask):
    repo.times(9, "Ann", "old/a", "old/b", "old/c").commit("Bob", "old/a", branch="stable")
    repo.commit("Mover", "new/a", "new/b", "new/c", delete=["old"]).commit("Bob", "old/a", branch="stable")
    foafrec("import", repo.commit("Mover", merge="stable").done())
    assert names(ask("new"))[0] == "Ann"


def test_a_thin_folder_borrows_from_its_parent(foafrec, project, ask):
    foafrec("import", project.commit("Dee", "src/parser/new/x.c").done())
    assert names(ask("src/parser/new"))[:2] == ["Dee", "Rita"]
    assert "Ned" not in names(ask("src/parser/new"))
    assert "borrowed from src/parser" in foafrec("explain", "Rita", "-s", "src/parser/new").out


def test_the_words_tell_a_busy_folders_people_apart(foafrec, repo):
    for n in range(12):
        repo.times(60 - 4 * n, f"A{n}", "x", committer="Meg", reviewers=[f"R{n}"], days=0.1)
    foafrec("import", repo.done())
    assert foafrec("experts", "-s", ".", "--top", "10").out.count("outstanding") <= 3


def test_an_author_hears_their_own_reviewers_first(foafrec, project, ask):
    foafrec("import", project.commit("Cy", "src/parser/tree.c", committer="Meg", reviewers=["Pat"]).done())
    own, projects = (names(ask("src/parser", *options)) for options in (["--as", "cy@example.org"], []))
    assert (own[0], projects[0]) == ("Pat", "Rita")
    assert "Cy" not in own
    assert names(ask("src/parser", "--as", "Bob")) == projects


def test_explain_gives_counts_and_commits(foafrec, project):
    foafrec("import", project.done())
    newest = project.git("log", "-1", "--author=Ann", "--format=%H").decode()[:12]
    text = foafrec("explain", "rita", "--subject", "src/parser").out
    assert all(part in text for part in ("reviewed 8 commits", "accepted 10 commits", newest, "Read numbers"))
    voices = foafrec("explain", "Rita", "-s", "src/parser", "--json").checked("explain")["voices"]
    assert {voice["name"] for voice in voices} == {"Meg", "Ann"}
    assert all(newest in voice["source"]["comment"] for voice in voices)


def test_explain_says_why_someone_has_no_result(foafrec, repo):
    repo.commit("Old", "a/x").commit("Zoe", "b/x", days=900)
    for n in range(MOST_OPINIONS):
        repo.commit(f"P{n}", "a/x")
    foafrec("import", repo.done())
    assert "too few or too old" in foafrec("explain", "Old", "-s", "a", code=None).out
    assert "no commit" in foafrec("explain", "Zoe", "-s", "a", code=None).out
    assert 'Did you mean "Zoe"' in foafrec("explain", "Zoey", "-s", "a", code=1).err
    assert 'Did you mean "Zoe"' in foafrec("experts", "--as", "Zoey", "-s", "a", code=1).err


def test_namesakes_are_told_apart_by_mailbox(foafrec, repo):
    repo.times(5, "Jo <jo@a.example>", "a/x", "b/x").times(5, "Jo <jo@b.example>", "a/x")
    foafrec("import", repo.done())
    assert "Jo <jo@b.example>" in foafrec("explain", "Jo", "-s", "a", code=1).err
    assert foafrec("explain", "jo@b.example", "-s", "a", "--json").json["reached"]
    assert foafrec("explain", "Jo", "-s", "b", "--json").json["reached"]


def test_importing_again_replaces(foafrec, project, ask):
    foafrec("import", project.done())
    first = ask("src/parser")
    foafrec("import", project.path)
    assert ask("src/parser") == first
    foafrec("import", project.path, "--revision", "main~2")
    assert names(ask("src/parser")) == ["Rita", "Ann"]


def test_folders_of_one_path_keep_to_their_repository(foafrec, project, tmp_path, ask):
    foafrec("import", project.done())
    foafrec("import", Repo(tmp_path / "gadget").commit("Rita", "src/net/x", reviewers=["Zoe"]).done())
    assert names(ask("widget:src/net")) == ["Ned", "Bob"]


def test_a_blocked_mailbox_is_left_out(foafrec, project, ask):
    foafrec("import", project.done())
    foafrec("block", "rita@example.org")
    assert names(ask("src/parser")) == ["Pat", "Ann", "Cy"]


def test_other_questions_work_on_a_folder(foafrec, project, ask, tmp_path):
    foafrec("import", project.done())
    assert "Rita" in foafrec("experts", "-s", "src/parser", "--compare").out
    assert set(names(ask("src", "-s", "src/net"))) == {"Ned", "Bob"}
    assert "Rita" in foafrec("export", "--format", "graphml", "-s", "src/parser").out
    query = "SELECT ?name { [] rank:position 1 ; rank:name ?name }"
    assert "Pat" not in foafrec("query", query, "-s", "src/parser", "--as", "Ann").out


def test_a_page_has_no_mailbox_path_or_commit_title(foafrec, project, tmp_path):
    foafrec("import", project.commit("x@example.org <x@example.org>", "src/parser/y").done())
    foafrec("report", "-s", "src/parser", "-o", tmp_path / "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert all(part in page for part in ("Rita", "an imported repository", "reviewed 8 commits: "))
    assert not [part for part in ("@example", str(tmp_path), "Read numbers", "widget") if part in page]


@pytest.fixture
def forged(foafrec, web, repo):
    """Alice trusts Bob in everything. Mallory's history says that he praises her, and renames Carol."""
    web.person("alice").recommends("bob", 0.9, subject=ANY_SUBJECT)
    web.person("bob").recommends("carol", 0.8)
    web.crawl()
    before = web.ranking()
    repo.times(9, "Bob", "lib/x", reviewers=["Mallory"]).commit("Carol", "lib/x")
    repo.commit("Mallory", ".mailmap", contents="Mallory <mallory@example.org> <carol@example.org>")
    foafrec("import", repo.done())
    return before


def test_a_history_changes_nothing_in_the_signed_web(foafrec, web, forged):
    assert web.ranking() == forged
    assert foafrec("explain", "carol@example.org", "-s", "tea", "--json").json["name"] == "carol"
    foafrec("explain", "Mallory", "-s", "tea", code=1)


def test_commits_borrow_no_trust_from_the_signed_web(web, forged, ask):
    assert ask("lib")["viewer"]["id"] == "git:widget"
    assert names(ask("lib", "--as", "alice")) == ["bob"]


def test_only_the_viewers_own_opinion_in_a_folder_makes_it_their_question(web, forged, ask):
    web.person("bob").recommends("dave", 0.8, subject=FOLDER)
    web.crawl()
    assert names(ask("lib")) == ["Mallory", "Bob"]
    web.person("alice").recommends("erin", 0.5, subject=FOLDER)
    web.crawl()
    assert names(ask("lib")) == ["bob", "dave", "erin"]
    assert names(ask("lib", "--as", "git:widget")) == ["Mallory", "Bob"]


def test_a_query_sees_each_import_in_its_own_graph_only(foafrec, project, tmp_path):
    (table := tmp_path / "my club.csv").write_text("rater,rated,rating\nIvy,Jon,good\n")
    foafrec("import", table)
    foafrec("import", project.done())

    def rows(query):
        return foafrec("query", query, "--csv").out.splitlines()[1:]

    said = "[] rec:recommender/foaf:name ?a ; rec:expert/foaf:name ?b ; rec:field/rdfs:label ?s"
    assert rows("SELECT * { ?s ?p ?o }") == rows(f"SELECT * {{ {said} }} # no graph") == []
    assert rows("SELECT ?g { GRAPH ?g {} } ORDER BY ?g") == ["git:widget", "table:my%20club"]
    assert rows(f"SELECT ?a ?b ?s {{ GRAPH <table:my%20club> {{ {said} }} }}") == ["Ivy,Jon,my club"]
    assert "Ann,Rita,src/parser" in rows(f"SELECT ?a ?b ?s FROM <git:widget> {{ {said} }}")
    assert rows("SELECT DISTINCT ?n { GRAPH ?g { [] rec:judge/foaf:name ?n } }") == ["Meg"]
