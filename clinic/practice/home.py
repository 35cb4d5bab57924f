"""Practice on the patient's own computer: a store of one patient, whose passphrase is the plan's code.

The code lives in the system's keyring. Where there is none it is asked for at each start, never kept in a file.
"""

from contextlib import suppress
from pathlib import Path

from clinic.practice.diary import Diary
from clinic.practice.travel import read_parcel
from clinic.records.keys import tidy_code
from clinic.records.model import Patient
from clinic.records.store import Store
from clinic.records.vault import create_store, open_store, store_exists
from clinic.settings import home_folder
from inference.errors import GaeulError

SERVICE = "Gaeul practice"


def practice_folder() -> Path:
    return home_folder() / "practice"


def is_home() -> bool:
    """Whether the window opens straight into practice. A machine with a clinic's records never does."""
    return store_exists(practice_folder()) and not store_exists()


def set_up_home(path: Path, code: str) -> tuple[Store, Diary]:
    """Take in the first plan. Later ones arrive through ``travel.receive``."""
    if store_exists():
        raise GaeulError("practice_not_home")
    parcel = read_parcel(path, code, refusal="practice_code_wrong")

    def fill(store: Store) -> None:
        patient = store.add_patient(
            Patient(parcel.patient_id, language=parcel.plan.language, key=parcel.plan.patient_key)
        )
        Diary(store, patient.key).merge(parcel.plan, parcel.attempts, parcel.clips)

    store, _ = create_store(parcel.plan.code, practice_folder(), fill)
    _remember(parcel.plan.code)
    return store, Diary(store, parcel.plan.patient_key)


def open_home(code: str | None = None) -> tuple[Store, Diary]:
    """With no ``code``, use the keyring's. The error ``practice_code_needed`` means: ask for it."""
    secret = tidy_code(code) if code is not None else _remembered()
    if not secret:
        raise GaeulError("practice_code_needed")
    try:
        store = open_store(secret, practice_folder())
    except GaeulError as error:
        raise GaeulError("practice_code_needed") if error.code == "passphrase_wrong" else error from None
    if code is not None:
        _remember(secret)
    return store, Diary(store, store.search()[0].key)


def _remember(code: str) -> None:
    import keyring

    with suppress(keyring.errors.KeyringError):
        keyring.set_password(SERVICE, str(practice_folder().absolute()), code)


def _remembered() -> str | None:
    import keyring

    with suppress(keyring.errors.KeyringError):
        return keyring.get_password(SERVICE, str(practice_folder().absolute()))
    return None
