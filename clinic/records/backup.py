"""A backup is a ZIP file of the store's two files, still encrypted. Restoring adds to the records, never replaces."""

import io
import itertools
import shutil
import struct
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from clinic.records.database import Database, raw_key
from clinic.records.files import whole_file
from clinic.records.keys import read_keys
from clinic.records.model import Patient, now
from clinic.records.store import LONGEST_ID, Store
from clinic.records.vault import DATABASE_FILE, KEYS_FILE, establish, records_folder, staging
from inference.errors import GaeulError
from inference.inputs import opened

SUFFIX = ".gaeul-backup"
MOST_KEYS_BYTES = 10_000


@dataclass(frozen=True)
class Restored:
    """What a restore added."""

    patients: int
    visits: int
    renamed: tuple[str, ...] = ()  # new IDs of patients whose own had been given to someone else


def write_backup(store: Store, path: Path) -> None:
    if path.resolve().parent == store.folder.resolve():
        raise GaeulError("backup_inside_records", path=str(path))
    with (
        store.database.held(),
        whole_file(path) as file,
        zipfile.ZipFile(file, "w", strict_timestamps=False) as archive,
    ):
        store.database.verify()  # damage must not take the place of the last good backup
        for name in (KEYS_FILE, DATABASE_FILE):
            archive.write(store.folder / name, name)


def restore_new(path: Path, secret: str, folder: Path | None = None) -> Store:
    """Open a backup as the records of a machine that has none. ``secret`` is its passphrase or recovery key."""
    return establish(folder or records_folder(), lambda staged: _unpack(path, secret, staged))


def restore_instead(path: Path, secret: str) -> tuple[Store, Path]:
    """For records that cannot be opened: open the backup in their place, and say where they were moved."""
    folder = records_folder()
    aside = folder.with_name(f"{folder.name}-set-aside-{now():%Y%m%d-%H%M%S}")
    return establish(folder, lambda staged: _unpack(path, secret, staged), aside), aside


def restore_into(store: Store, path: Path, secret: str) -> Restored:
    """Add what the backup holds and the store lacks. Where both hold a record, the store's version stands."""
    database = store.database
    with database.held(), staging(store.folder) as staged:
        key = _unpack(path, secret, staged)
        database.run("ATTACH ? AS backup KEY ?", str(staged / DATABASE_FILE), raw_key(key))
        try:
            with database.transaction():
                return _merge(store)
        finally:
            database.run("DETACH backup")


def _merge(store: Store) -> Restored:
    database = store.database
    patients = database.load(Patient, f"SELECT body {_lacking('patients')}")
    clashing = [patient for patient in patients if store.find_patient(patient.id)]
    for patient in patients:
        if patient not in clashing:
            store.add_patient(patient)
    renamed = [store.add_patient(replace(patient, id=_free_id(store, patient.id))).id for patient in clashing]
    visits = database.run(f"SELECT key {_lacking('visits')}")
    # A conclusion is true only of the takes from which it was drawn.
    database.run(f"DELETE FROM main.conclusions WHERE visit IN (SELECT visit {_lacking('takes')})")
    database.run(f"INSERT INTO main.visits SELECT * {_lacking('visits')}")
    for (visit,) in visits:
        database.run("INSERT INTO main.conclusions SELECT * FROM backup.conclusions WHERE visit = ?", visit)
    for (table,) in database.run("SELECT name FROM main.sqlite_schema WHERE type = 'table' ORDER BY rowid"):
        if table not in ("patients", "visits", "conclusions"):
            database.run(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM backup.{table}")
    return Restored(len(patients), len(visits), tuple(renamed))


def _lacking(table: str) -> str:
    return f"FROM backup.{table} WHERE key NOT IN (SELECT key FROM main.{table})"


def _free_id(store: Store, taken: str) -> str:
    candidates = (f"{taken[: LONGEST_ID - 8]} ({number})" for number in itertools.count(2))
    return next(candidate for candidate in candidates if store.find_patient(candidate) is None)


def _unpack(path: Path, secret: str, staged: Path) -> bytes:
    """Copy the backup out, check every page, bring it up to this version's format and return its key."""
    with opened(path) as file, _blamed_on(path), zipfile.ZipFile(file) as archive:
        _check_members(archive, file.seek(0, io.SEEK_END))
        _extract(archive, KEYS_FILE, staged)
        keys = read_keys(staged / KEYS_FILE)
        key = keys.by_passphrase(secret) or keys.by_recovery_key(secret)
        if key is None:
            raise GaeulError("backup_passphrase_wrong", path=str(path))
        _extract(archive, DATABASE_FILE, staged)
        with closing(Database(staged / DATABASE_FILE, key)) as database:
            database.verify()
        return key


def _check_members(archive: zipfile.ZipFile, archive_bytes: int) -> None:
    """Encrypted records do not compress, so a member that is far larger than its archive is not one of them."""
    most_bytes = {KEYS_FILE: MOST_KEYS_BYTES, DATABASE_FILE: 2 * archive_bytes}
    for member in archive.infolist():
        # Python puts no bound on what one read of the other methods unpacks.
        bounded = member.compress_type in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
        if not bounded or member.file_size > most_bytes.pop(member.filename, -1):
            raise zipfile.BadZipFile


def _extract(archive: zipfile.ZipFile, name: str, folder: Path) -> None:
    with archive.open(name) as source, whole_file(folder / name) as target:
        shutil.copyfileobj(source, target)


@contextmanager
def _blamed_on(path: Path) -> Iterator[None]:
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, struct.error, KeyError, EOFError, OverflowError, RuntimeError, ValueError):
        raise GaeulError("backup_damaged", path=str(path)) from None
    except GaeulError as error:
        code = {"records_damaged": "backup_damaged", "records_newer": "records_newer"}.get(error.code)
        if code is None:
            raise
        raise GaeulError(code, path=str(path)) from None
