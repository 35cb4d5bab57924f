import io

import pytest

from clinic.records.model import Rating
from main import main
from tests.support.records import PASSPHRASE, done_visit


@pytest.fixture
def records(store, monkeypatch, capsys):
    """Runs ``gaeul records`` on two patients, and gives its exit code and output."""
    done_visit(store, "P-001", consent_training=True, rating=Rating("nihss", "severe"))
    done_visit(store, "<b>=1+1")
    store.close()
    monkeypatch.setenv("GAEUL_PASSPHRASE", PASSPHRASE)
    monkeypatch.setattr("sys.stdin", io.StringIO())

    def run(*arguments):
        monkeypatch.setattr("sys.argv", ["gaeul", "records", *map(str, arguments)])
        return main(), *capsys.readouterr()

    return run


def test_list_prints_ids_alone(records):
    assert records("list") == (0, "<b>=1+1\nP-001\n", "")
    assert records("list", "p-0")[1] == "P-001\n"


@pytest.mark.parametrize("passphrase", ["wrong", ""])
def test_a_wrong_or_missing_passphrase_exits_2_with_one_line(records, monkeypatch, passphrase):
    monkeypatch.setenv("GAEUL_PASSPHRASE", passphrase)
    code, out, err = records("list")
    assert (code, out, err.count("\n")) == (2, "", 1)


def test_delete_must_be_confirmed_and_a_backup_undoes_it(records, tmp_path):
    assert records("backup", tmp_path / "saved")[0] == 0
    assert [records("delete", *words)[0] for words in (["P-001"], ["P-404", "--yes"])] == [2, 2]
    assert records("delete", "P-001", "--yes")[0] == 0
    assert records("list")[1] == "<b>=1+1\n"
    assert records("restore", tmp_path / "saved")[0] == 0
    assert records("list")[1] == "<b>=1+1\nP-001\n"


def test_restore_on_a_new_machine_and_into_other_records(records, tmp_path, monkeypatch):
    records("backup", tmp_path / "saved")
    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "new"))
    assert records("restore", tmp_path / "saved")[0] == 0
    assert "P-001" in records("list")[1]

    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "other"))
    monkeypatch.setenv("GAEUL_PASSPHRASE", "another")
    assert records("list")[:2] == (0, "")
    assert records("restore", tmp_path / "saved")[0] == 2
    monkeypatch.setenv("GAEUL_BACKUP_PASSPHRASE", PASSPHRASE)
    assert records("restore", tmp_path / "saved")[0] == 0
    assert "P-001" in records("list")[1]


def test_the_recovery_key_shown_at_creation_works(records, tmp_path, monkeypatch):
    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "new"))
    monkeypatch.setattr("sys.stdin", io.StringIO(records("list")[2].split()[-1]))
    monkeypatch.setenv("GAEUL_PASSPHRASE", "the new one")
    assert [records(action)[0] for action in ("list", "recover", "list")] == [2, 0, 0]


def test_export_and_corpus_write_folders(records, tmp_path):
    (tmp_path / "empty").mkdir()
    assert records("export", "<b>=1+1", tmp_path / "empty")[0] == 0
    assert sorted(path.name for path in (tmp_path / "empty").iterdir()) == ["audio", "patient.json"]
    assert records("corpus", tmp_path / "corpus", "--language", "en", "--scale", "nihss")[0] == 0
    assert len(list((tmp_path / "corpus").glob("*.wav"))) == 2
