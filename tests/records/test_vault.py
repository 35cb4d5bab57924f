import pytest

from clinic.records import vault
from clinic.records.database import Database
from clinic.records.keys import check_new_passphrase
from clinic.records.model import Patient
from clinic.records.schema import MIGRATIONS
from tests.support.records import PASSPHRASE, contents, done_visit, refused

KEY = bytes(32)


def files(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_a_wrong_passphrase_changes_nothing_and_makes_no_new_store(store):
    done_visit(store)
    kept = contents(store)
    store.close()
    before = files(store.folder)
    for wrong in ("wrong", "", PASSPHRASE.upper()):
        with refused("passphrase_wrong"):
            vault.open_store(wrong)
    with refused("records_exist"):
        vault.create_store("another")
    assert files(store.folder) == before
    with vault.open_store(PASSPHRASE) as again:
        assert contents(again) == kept


def test_the_recovery_key_sets_a_new_passphrase_however_it_is_typed(quick_keys):
    store, recovery_key = vault.create_store(PASSPHRASE)
    store.add_patient(Patient("P-001"))
    store.close()
    with refused("recovery_key_wrong"):
        vault.recover_store(recovery_key[:-4], "new")
    vault.recover_store(recovery_key.lower().replace("-", " ").replace("o", "0"), "new").close()
    with refused("passphrase_wrong"):
        vault.open_store(PASSPHRASE)
    with vault.open_store("new") as store:
        assert store.find_patient("P-001")
        vault.change_passphrase(store, "newer")
        renewed = vault.renew_recovery_key(store)
        vault.check_passphrase(store, "newer")
    with refused("recovery_key_wrong"):
        vault.recover_store(recovery_key, "newest")
    vault.recover_store(renewed, "newest").close()


def test_a_typed_passphrase_must_be_long_and_typed_twice():
    with refused("passphrase_short"):
        check_new_passphrase("short", "short")
    with refused("passphrase_differs"):
        check_new_passphrase("long enough", "long enuogh")


@pytest.mark.parametrize("name", [vault.KEYS_FILE, vault.DATABASE_FILE])
@pytest.mark.parametrize("damage", [None, b"", b"[]", b"x" * 9000], ids=["missing", "empty", "short", "overwritten"])
def test_damage_is_named_and_never_answered_with_a_new_store(store, name, damage):
    store.close()
    path = store.folder / name
    path.unlink() if damage is None else path.write_bytes(damage)
    before = files(store.folder)
    assert vault.store_exists()
    with refused("records_damaged"):
        vault.open_store(PASSPHRASE)
    assert files(store.folder) == before


def test_an_older_format_is_migrated_with_its_rows(tmp_path):
    path = tmp_path / "records.db"
    old = Database(path, KEY, new=True, migrations=MIGRATIONS[:1])
    old.run("INSERT INTO patients VALUES ('k', 'p', 'n', 'b')")
    old.close()
    new = Database(path, KEY)
    assert new.run("PRAGMA user_version") == [(len(MIGRATIONS),)]
    assert (new.run("SELECT id FROM patients"), new.run("SELECT * FROM attempts")) == ([("p",)], [])
    new.close()


def test_a_failed_migration_leaves_the_older_format_whole(tmp_path):
    path = tmp_path / "records.db"
    Database(path, KEY, new=True).close()
    with refused("records_unwritable"):
        Database(path, KEY, migrations=(*MIGRATIONS, "DROP TABLE takes", "DROP TABLE absent"))
    database = Database(path, KEY)
    assert database.run("SELECT * FROM takes") == []
    database.close()


def test_a_newer_format_is_refused_untouched(store):
    store.database.run(f"PRAGMA user_version = {len(MIGRATIONS) + 1}")
    store.close()
    before = files(store.folder)
    with refused("records_newer"):
        vault.open_store(PASSPHRASE)
    assert files(store.folder) == before
    (store.folder / vault.KEYS_FILE).write_text('{"format": 2}')
    with refused("records_newer"):
        vault.open_store(PASSPHRASE)


def test_a_damaged_page_is_named_when_it_is_read(store):
    take = store.takes(done_visit(store).key)[1]
    store.close()
    with store.database.path.open("r+b") as file:
        file.seek(-8000, 2)
        file.write(bytes(16))
    with vault.open_store(PASSPHRASE) as damaged, refused("records_damaged"):
        damaged.original_audio(take)
