import pytest

from foafrec import Settings
from foafrec.errors import InvalidValue
from foafrec.settings import settings_file


def test_flags_beat_variables_which_beat_the_file(monkeypatch):
    settings_file().write_text("max_depth = 1\nretries = 1\njobs = 1")
    monkeypatch.setenv("FOAFREC_RETRIES", "2")
    monkeypatch.setenv("FOAFREC_JOBS", "2")
    settings = Settings.load(jobs=3, max_depth=None)
    assert (settings.max_depth, settings.retries, settings.jobs) == (1, 2, 3)


def test_a_file_saved_on_windows_reads_the_same():
    settings_file().write_bytes('me = "Zoë"\r\nmax-depth = 3\r\n'.encode("utf-8-sig"))
    assert (Settings.load().me, Settings.load().max_depth) == ("Zoë", 3)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("max_dept = 3", "Did you mean max_depth?"),
        ("max_depth = 1.5", "must be a whole number"),
        ("timeout = nan", "must be more than 0"),
        ('accept_weak = "no"', "must be true or false"),
        ("base_rate = 50", "must be from 0 to 1"),
        ('method = "bayes"', "must be one of subjective"),
        ("me = alice", "line 1"),
    ],
)
def test_a_faulty_setting_is_named(text, cause):
    settings_file().write_text(text)
    with pytest.raises(InvalidValue, match=cause):
        Settings.load()


def test_a_faulty_variable_is_named(monkeypatch, foafrec):
    monkeypatch.setenv("FOAFREC_JOBS", "many")
    assert "FOAFREC_JOBS must be a whole number" in foafrec("block", code=2).err


def test_db_may_stand_before_or_after_the_command(foafrec, tmp_path):
    foafrec("--db", tmp_path / "other.db", "block", "spam.example")
    assert "spam.example" in foafrec("block", "--db", tmp_path / "other.db").out


def test_a_second_subject_is_never_silently_dropped(foafrec):
    assert "give one subject" in foafrec("assess", "book", "-s", "tea", "-s", "coffee", code=2).err
