import gzip
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from foafrec.errors import InvalidValue, Unreadable
from foafrec.model.subjects import plain_subject_uri
from foafrec.sources.tables.cells import RatingScale, date_in
from foafrec.store import Store
from foafrec.store.tables import is_named_after_table
from tests.support.command import ROOT
from tests.support.web import TEA

FAULTS = ROOT / "tests/fixtures/faults"


@pytest.fixture
def load(foafrec, tmp_path):
    def load(text, *options, name="club.csv", code=0):
        (tmp_path / name).write_bytes(text.encode() if isinstance(text, str) else text)
        outcome = foafrec("import", tmp_path / name, "--json", *options, code=code)
        return outcome.err if code else outcome.checked("import")["imported"]

    return load


@pytest.fixture
def heard(foafrec):
    def heard(viewer="ann", subject="club"):
        rows = foafrec("experts", "--as", viewer, "--subject", subject, "--all", "--json").json["experts"]
        return {row["name"]: (round(row["belief"], 4), round(row["disbelief"], 4)) for row in rows}

    return heard


def test_ratings_chain_like_any_other_opinions(load, heard, foafrec):
    load("from,to,rating\nann,bob,8\nbob,cy,2\nann,dee,-3\n", "--scale", -10, 10)
    assert heard() == {"bob": (0.8, 0), "cy": (0.4, 0), "dee": (0, 0.6)}
    assert "club" in foafrec("explain", "cy", "--as", "ann", "--subject", "club").out


@pytest.mark.parametrize(
    ("table", "options"),
    [
        ("rater,rated,rating\nann,bob,Strong", ()),
        ("rater;rated;belief\nann;bob;0,8", ()),
        ("rater,rated,belief,disbelief,uncertainty\nann,bob,80%,0%,20%", ()),
        ("rater,rated,disbelief,uncertainty\nann,bob,0,0.2", ()),
        ("rater,rated,positive,negative\nann,bob,8,", ()),
        ("ann\tbob\t4\t1289241911.7", ("--scale", -5, 5)),
        (
            "Entrant,To,Judge,Mark\nbob,x,ann,4",
            (
                "--scale",
                -5,
                5,
                "--column",
                "rater=Judge",
                "--column",
                "rated=entrant",
                "--column",
                "rating=Mark",
            ),
        ),
        ("rater,rated,belief\nann,bob,0.8".encode("utf-16-be"), ("--encoding", "utf-16-be")),
        ("rater,rated,belief\nann,bob,0.8".encode("utf-16"), ()),
        ("rater,rated\nann,bob", ("--word", "strong")),
        ("ann bob {}", ("--word", "strong")),
        ("rater,rated,rating\nann,bob,whatever", ("--word", "strong")),
        ("ann,bob,7", ("--scale", 0, 9, "--all-praise")),
    ],
)
def test_each_way_of_giving_an_opinion(load, heard, table, options):
    assert load(table, *options)["problems"] == []
    assert heard() == {"bob": (0.8, 0)}


@pytest.mark.parametrize(
    ("scale", "rating", "evidence"),
    [
        ((-10, 10), -4, (0, 4)),
        ((-1, 1), 0, (0, 0)),
        ((1, 5), 4, (7.5, 2.5)),
        ((6, 1), 1, (10, 0)),
        ((2, -2), -1, (5, 0)),
    ],
)
def test_a_rating_is_up_to_ten_observations(scale, rating, evidence):
    assert RatingScale(*scale).opinion(rating).evidence == approx(evidence)


@given(st.lists(st.integers(-100, 100), min_size=4, max_size=4, unique=True).map(sorted))
def test_a_better_rating_is_a_better_opinion(points):
    low, worse, better, high = points
    assert RatingScale(low, high).opinion(worse) < RatingScale(low, high).opinion(better)
    assert RatingScale(high, low).opinion(worse) > RatingScale(high, low).opinion(better)


@pytest.mark.parametrize(
    ("table", "options", "cause"),
    [
        ("from,to,rating\nann,bob,0.5", (), "on line 2, the rating 0.5 needs a scale"),
        ("Entrant,Judge,Mark\nbob,ann,4", ("--scale", 1, 5), "--column rater=Judge"),
        ("from,to\nann,bob", (), "no column is headed rating"),
        ("from,to,belief\nann,bob,1", ("--column", "date=Day"), "Day"),
        ("from,to,belief,date\nann,bob,1,01/02/2024", (), "--date-format '%d/%m/%Y' or"),
        ("from,to,rating\nann,bob,9", ("--scale", 1, 5), "line 2: the rating 9 is off the scale"),
        ("from,to,rating\n", (), "no row rates anyone"),
        ("from,to\nann,bob", (), "--word good"),
        ("ann bob", (), "--word good"),
        ("from,to,level\nann,bob,Master", (), "give --levels"),
        ("ann,bob,Master", (), "give --levels"),
        (gzip.compress(b"from,to,belief\nann,bob,1", mtime=0)[:-9], (), "cut short"),
    ],
)
def test_a_table_in_doubt_is_refused_and_the_old_one_stays(load, heard, table, options, cause):
    load("from,to,belief\nann,old,0.5")
    assert cause in load(table, *options, code=1)
    assert heard() == {"old": (0.5, 0)}


def test_faulty_rows_are_reported_by_line_and_the_rest_loads(load, heard):
    rows = ["ann,bob,0.5,0", "ann,,0.5,0", "ann,cy,0.9,0.9", "ann,dee,high,", "ann,#N/A,1,0", "ann,ann,1,0"]
    imported = load("\n".join(["Ratings,,,", "from,to,belief,disbelief", *rows]))
    assert [problem["message"] for problem in imported["problems"]] == [
        "line 4: the rater or the rated is missing",
        "line 5: belief, disbelief and uncertainty sum to 1.8, not 1",
        'line 6: "high" is not a number',
        'line 7: "#N/A" names nobody',
    ]
    assert imported["of_self"] == 1
    assert heard() == {"bob": (0.5, 0)}


def test_the_newest_rating_stands_and_without_dates_the_last(load, heard):
    table = "from,to,belief,date\nann,bob,0.9,2025-01-02\nann,bob,0.1,2024-12-31\nann,cy,0.1,\nann,cy,0.2,"
    assert load(table)["superseded"] == 2
    assert heard() == {"bob": (0.9, 0), "cy": (0.2, 0)}


def test_a_name_is_one_person_in_any_case_but_a_code_is_not(load, heard):
    load("from,to,belief\nann,Zoë  Ash,0.5\nzoe\u0308 ash,a1,0.5\nANN,A1,0.1")
    assert heard() == {"Zoë Ash": (0.5, 0), "a1": (0.25, 0), "A1": (0.1, 0)}


@pytest.mark.parametrize(
    "cell",
    [
        "2025-03-14",
        "1741910400",
        "1741910400000",
        "45730",
        "14.03.2025",
        "3/14/2025 12:00 AM",
        "14/03/25 0:00",
        "14 Mar 2025",
    ],
)
def test_dates_that_can_mean_only_one_day(cell):
    assert date_in(cell, None) == datetime(2025, 3, 14, tzinfo=UTC).timestamp()


def test_a_date_format_settles_day_and_month():
    assert date_in("01/02/2024", "%d/%m/%Y") == date_in("2024-02-01", None)
    with pytest.raises(Unreadable):
        date_in("01/02/2024", None)
    with pytest.raises(InvalidValue):
        date_in("spring", None)


def test_subjects_come_from_the_column_and_then_the_option(load, heard):
    load("from,to,belief,topic\nann,bob,0.5,Chess\nann,cy,0.5,chess\nann,dee,0.5,", "--subject", TEA)
    assert set(heard(subject="chess")) == {"bob", "cy"}
    assert set(heard(subject=TEA)) == {"dee"}


def test_importing_again_replaces_and_removing_forgets(load, heard, foafrec):
    load("from,to,belief\nann,bob,0.5\nbob,cy,0.5")
    load("from,to,belief\nann,eve,0.1", "--subject", "club", name="other.csv")
    assert load("from,to,belief\nann,bob,0.7")["replaced"]
    assert heard() == {"bob": (0.7, 0), "eve": (0.1, 0)}
    assert foafrec("import", "--remove", "club", "--json").checked("import")["removed"]["ratings"] == 1
    assert heard() == {"eve": (0.1, 0)}
    assert [table["name"] for table in foafrec("import", "--list", "--json").checked("import")["tables"]] == [
        "other"
    ]
    assert "The tables are: other" in foafrec("import", "--remove", "club", code=1).err


def test_a_table_joins_the_signed_web_by_mailbox(load, web):
    web.person("alice").recommends("bob", 0.8)
    web.crawl()
    load("from,to,belief\nBOB@example.org,Cy Young <cy@example.org>,0.5", "--subject", "tea")
    assert web.experts()["Cy Young"].belief == approx(0.4)


@pytest.mark.parametrize("table_first", [True, False])
def test_a_label_is_one_subject_whether_the_table_or_the_crawl_came_first(load, web, heard, table_first):
    web.person("alice").recommends("bob", 0.8).says(f'<{TEA}> rdfs:label "Tea" .')
    steps = [lambda: load("from,to,belief,topic\nbob@example.org,Cy,0.5,Tea"), web.crawl]
    for step in steps if table_first else reversed(steps):
        step()
    assert heard("alice@example.org", "Tea") == {"bob": (0.8, 0), "Cy": (0.4, 0)}


def test_a_subject_is_named_after_a_table_only_until_someone_names_it(load):
    def named_after_table():
        with Store() as store:
            return is_named_after_table(store, plain_subject_uri("club"))

    table = "from,to,belief\nann,bob,0.5"
    load(table)
    assert named_after_table()
    load(table, "--subject", "Club")
    assert not named_after_table()
    load(table)
    load(table, "--subject", "club", name="other.csv")
    assert not named_after_table()


def test_rows_between_stray_quotation_marks_load(load, heard):
    [problem] = load((FAULTS / "stray-quote.tsv").read_bytes(), "--scale", 1, 5)["problems"]
    assert problem["message"].startswith("line 2: a quotation mark")
    assert set(heard("Ana")) == {"Cy", "Di", "Ed"}


def test_a_konect_edge_list(load, heard):
    imported = load((FAULTS / "out.club").read_bytes(), "--scale", 0, 1)
    assert (imported["ratings"], imported["problems"]) == (3, [])
    assert heard("1")["2"] == (0.6667, 0.1667)


def test_a_gzipped_table_is_named_and_limited_as_what_it_holds(load, heard, foafrec, monkeypatch):
    foafrec("import", FAULTS / "ratings.csv.gz", "--scale", 1, 5)
    assert heard("Ana", "ratings") == {"Ben": (0.8333, 0)}
    foafrec("import", "--remove", "ratings.csv.gz")
    monkeypatch.setenv("FOAFREC_MAX_TABLE_BYTES", "1000")
    assert "limit of 1,000 bytes" in load(gzip.compress(b"a,b,good\n" * 200), code=1)


GUILD = "ann,bob,Master\nann,cy,journeyer\nann,dee,Apprentice\nann,eve,Wizard"


def test_named_levels_are_a_scale_and_the_import_says_who_loses_by_it(load, heard):
    imported = load(GUILD, "--levels", "Apprentice, Journeyer, Master")
    assert heard() == {"bob": (0.8333, 0), "cy": (0.4167, 0.4167), "dee": (0, 0.8333)}
    assert imported["against"] == 1 and "--all-praise" in imported["notes"][0]
    assert '"Wizard" is not one of the levels' in imported["problems"][0]["message"]


def test_all_ratings_may_be_praise(load, heard):
    imported = load(GUILD, "--levels", "Apprentice,Journeyer,Master", "--all-praise")
    assert heard() == {"bob": (0.8333, 0), "cy": (0.7333, 0), "dee": (0.3333, 0)}
    assert (imported["against"], imported["notes"]) == (0, [])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--all-praise", "Give --scale or --levels"),
        ("--levels a", "different levels"),
        ("--levels a,A", "different levels"),
        ("--word ok", "not one of the words"),
        ("--word good --scale 1-5", "only one of"),
    ],
)
def test_options_that_make_no_sense_are_refused(load, options, cause):
    assert cause in load("ann,bob,good", *options.split(), code=2)


def test_several_subjects_in_one_cell(load):
    cells = ["Statistics;Packaging", "packaging; Tea;", "urn:x:a;b", "urn:x:c;urn:x:d", '"Maps, Charts"']
    imported = load("from,to,belief,topic\n" + "".join(f"ann,p{n},1,{x}\n" for n, x in enumerate(cells)))
    assert {
        x["label"] if "foafrec" in x["uri"] else x["uri"]: x["ratings"] for x in imported["subjects"]
    } == {
        "Packaging": 2,
        **dict.fromkeys(["Statistics", "Tea", "urn:x:a;b", "urn:x:c", "urn:x:d", "Maps, Charts"], 1),
    }
    [note] = imported["notes"]
    assert '"Maps, Charts" counts as one subject' in note


@pytest.mark.parametrize(
    "names",
    [("Ingrid", "Ingrid."), ("Zoë", "Zoe"), ("Mary-Ann", "Mary Ann"), ("a@example.org", "a@example.org.")],
)
def test_names_that_are_nearly_the_same_are_pointed_out(load, names):
    [note] = load("from,to,belief\n1.1,{},1\n11,{},1".format(*names))["notes"]
    assert '"{}" and "{}" count as two people'.format(*names) in note


def test_a_large_table_of_numbered_people(foafrec, tmp_path):
    rows = (
        f"{rater},{(rater + step) % 2000},{11 - step},1289241911.7"
        for rater in range(2000)
        for step in range(1, 16)
    )
    (tmp_path / "market.csv").write_text("\n".join(["source,target,rating,time", *rows]))
    outcome = foafrec("import", tmp_path / "market.csv", "--scale", -10, 10)
    assert "30,000 ratings among 2,000 people" in outcome.out
    best = foafrec("experts", "--subject", "market", "--as", 6, "--json").json["experts"][0]
    assert best["belief"] > 0.8
    assert "6 says of" in foafrec("explain", best["id"], "--subject", "market", "--as", 6).out


@pytest.mark.parametrize(
    "scale", [["--scale", "-5-5"], ["--scale", "-5..5"], ["--scale=-5:5"], ["--scale", "-5,5"]]
)
def test_a_scale_may_be_typed_as_a_range(foafrec, tmp_path, scale):
    (tmp_path / "club.csv").write_text("rater,rated,rating\nann,bob,4\n")
    foafrec("import", *scale, tmp_path / "club.csv")
    [bob] = foafrec("experts", "--subject", "club", "--as", "ann", "--json").json["experts"]
    assert bob["belief"] == pytest.approx(0.8)


def test_an_edge_list_may_mix_tabs_and_spaces(load):
    done = load("% asym posweighted\n1 2\t.8\n2\t3 .6\n3 1\t1\n", "--scale", 0, 1)
    assert (done["ratings"], done["people"], done["problems"]) == (3, 3, [])


@pytest.mark.parametrize(
    "table", ["Your email,Nominee\na@x.org,b@x.org", "Voter,Expert\nann,bob", "u v\n1 2\n2 3"]
)
def test_with_one_word_for_all_unknown_headings_are_not_read_as_people(foafrec, tmp_path, table):
    (path := tmp_path / "votes.csv").write_text(table)
    assert "line 1 looks like headings" in foafrec("import", path, "--word", "good", code=1).err
