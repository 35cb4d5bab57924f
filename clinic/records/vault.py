"""The store's folder: make it, unlock it, and keep a second instance out."""

import secrets
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import filelock

from clinic.records.database import Database
from clinic.records.files import publish, writing
from clinic.records.keys import KEY_BYTES, Keys, new_code, read_keys, seal, write_keys
from clinic.records.store import Store
from clinic.settings import home_folder
from inference.errors import GaeulError

KEYS_FILE = "keys.json"
DATABASE_FILE = "records.db"


def records_folder() -> Path:
    return home_folder() / "records"


def store_exists(folder: Path | None = None) -> bool:
    folder = folder or records_folder()
    return (folder / KEYS_FILE).exists() or (folder / DATABASE_FILE).exists()


def create_store(
    passphrase: str, folder: Path | None = None, first_contents: Callable[[Store], None] | None = None
) -> tuple[Store, str]:
    """A new, open store and its recovery key, which cannot be shown again."""
    folder = folder or records_folder()
    key, recovery_key = secrets.token_bytes(KEY_BYTES), new_code()
    keys = Keys(seal(key, passphrase), seal(key, recovery_key))

    def fill(staged: Path) -> bytes:
        write_keys(staged / KEYS_FILE, keys)
        with Store(Database(staged / DATABASE_FILE, key, new=True), key, release=lambda: None) as store:
            if first_contents:
                first_contents(store)
        return key

    return establish(folder, fill), recovery_key


def open_store(passphrase: str, folder: Path | None = None) -> Store:
    return _open(folder or records_folder(), lambda keys: keys.by_passphrase(passphrase), "passphrase_wrong")


def recover_store(recovery_key: str, new_passphrase: str, folder: Path | None = None) -> Store:
    store = _open(folder or records_folder(), lambda keys: keys.by_recovery_key(recovery_key), "recovery_key_wrong")
    try:
        change_passphrase(store, new_passphrase)
    except BaseException:
        store.close()
        raise
    return store


def check_passphrase(store: Store, passphrase: str) -> None:
    if read_keys(store.folder / KEYS_FILE).by_passphrase(passphrase) is None:
        raise GaeulError("passphrase_wrong")


def change_passphrase(store: Store, new_passphrase: str) -> None:
    _reseal(store, passphrase=new_passphrase)


def renew_recovery_key(store: Store) -> str:
    """A new recovery key; the earlier one stops working."""
    recovery_key = new_code()
    _reseal(store, recovery=recovery_key)
    return recovery_key


def establish(folder: Path, fill: Callable[[Path], bytes], aside: Path | None = None) -> Store:
    """Open a new store. ``fill`` writes it into a folder beside, and returns its key.

    A store already there is refused, or moved unchanged to ``aside`` once its successor is complete.
    """
    with _claim(folder) as release:
        if store_exists(folder) and aside is None:
            raise GaeulError("records_exist", path=str(folder))
        with staging(folder) as staged:
            key = fill(staged)
            if aside and store_exists(folder):
                publish(folder, aside)
            elif folder.is_dir():
                folder.rmdir()
            publish(staged, folder)
        return Store(Database(folder / DATABASE_FILE, key), key, release)


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """An empty folder beside the store, for whoever holds its lock."""
    staged = folder.with_suffix(".incoming")
    with writing(folder):
        shutil.rmtree(staged, ignore_errors=True)
        try:
            staged.mkdir(mode=0o700)
            yield staged
        finally:
            shutil.rmtree(staged, ignore_errors=True)


def _open(folder: Path, unlock: Callable[[Keys], bytes | None], refusal: str) -> Store:
    if not store_exists(folder):
        raise GaeulError("records_missing", path=str(folder))
    key = unlock(read_keys(folder / KEYS_FILE))
    if key is None:
        raise GaeulError(refusal)
    with _claim(folder) as release:
        return Store(Database(folder / DATABASE_FILE, key), key, release)


def _reseal(store: Store, *, passphrase: str | None = None, recovery: str | None = None) -> None:
    with store.database.held():
        keys = read_keys(store.folder / KEYS_FILE)
        if passphrase is not None:
            keys = replace(keys, passphrase=seal(store.key, passphrase))
        if recovery is not None:
            keys = replace(keys, recovery=seal(store.key, recovery))
        write_keys(store.folder / KEYS_FILE, keys)


@contextmanager
def _claim(folder: Path) -> Iterator[Callable[[], None]]:
    """Take the lock and keep it unless the block fails. The system frees it when the process ends."""
    lock = filelock.FileLock(folder.with_suffix(".lock"), thread_local=False)
    with writing(folder):
        folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        try:
            lock.acquire(blocking=False)
        except filelock.Timeout:
            raise GaeulError("records_in_use") from None
    try:
        yield lock.release
    except BaseException:
        lock.release()
        raise
