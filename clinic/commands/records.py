"""``gaeul records``: list, export, back up, restore and delete."""

import argparse
import getpass
import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from clinic.wording import say
from inference.errors import GaeulError
from inference.result import Language

# Every command builds this parser, so the database and its ciphers are imported only where they are used.
if TYPE_CHECKING:
    from clinic.records.model import Patient
    from clinic.records.store import Store

PASSPHRASE = "GAEUL_PASSPHRASE"
BACKUP_PASSPHRASE = "GAEUL_BACKUP_PASSPHRASE"


def add_parser(subparsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = subparsers.add_parser(
        "records",
        help="list, export, back up, restore or delete patients' records",
        description=f"Work with the encrypted records. {PASSPHRASE} opens them without a question.",
    )
    actions = parser.add_subparsers(required=True, metavar="ACTION")

    action = actions.add_parser("list", help="print patient IDs, one a line")
    action.add_argument("text", nargs="?", default="", help="only patients whose ID or name holds this")
    action.set_defaults(run=_list)

    action = actions.add_parser("export", help="write one patient's results and audio, unencrypted, to a folder")
    action.add_argument("patient", metavar="ID")
    action.add_argument("folder", type=Path, metavar="FOLDER", help="new or empty")
    action.set_defaults(run=_export)

    action = actions.add_parser("corpus", help="write consented, rated visits as a pseudonymous corpus for training")
    action.add_argument("folder", type=Path, metavar="FOLDER", help="new or empty")
    action.add_argument("--language", required=True, type=Language, choices=list(Language))
    action.add_argument("--scale", required=True, help="the scale of the clinicians' ratings, such as nihss")
    action.set_defaults(run=_corpus)

    action = actions.add_parser("backup", help="write all records to one encrypted file")
    action.add_argument("file", type=Path, metavar="FILE")
    action.set_defaults(run=_backup)

    action = actions.add_parser(
        "restore",
        help="add what a backup holds and the records lack",
        description=f"Nothing is overwritten. Set {BACKUP_PASSPHRASE} if the backup has another passphrase.",
    )
    action.add_argument("file", type=Path, metavar="FILE")
    action.add_argument("--set-aside", action="store_true", help="move the present records aside, unopened, instead")
    action.set_defaults(run=_restore)

    action = actions.add_parser("delete", help="delete one patient for good")
    action.add_argument("patient", metavar="ID")
    action.add_argument("--yes", action="store_true", help="do not ask")
    action.set_defaults(run=_delete)

    actions.add_parser("recover", help="set a new passphrase with the recovery key").set_defaults(run=_recover)


def open_records(language: Language, create: bool = True) -> "Store":
    """Open the records with GAEUL_PASSPHRASE, or else by asking. New ones show their recovery key, once."""
    from clinic.records import vault

    if vault.store_exists():
        return vault.open_store(_passphrase(language))
    if not create:
        raise GaeulError("records_missing", path=str(vault.records_folder()))
    store, recovery_key = vault.create_store(_new_passphrase(language))
    _tell(language, "created", path=store.folder, key=recovery_key)
    return store


def _list(args: argparse.Namespace) -> int:
    from clinic.records.vault import store_exists

    if store_exists() or os.environ.get(PASSPHRASE):
        with open_records(args.ui_language) as store:
            sys.stdout.writelines(f"{patient.id}\n" for patient in store.search(args.text))
    return 0


def _export(args: argparse.Namespace) -> int:
    from clinic.records.export import export_patient

    with open_records(args.ui_language, create=False) as store:
        export_patient(store, _patient(store, args.patient).key, args.folder)
    return _tell(args.ui_language, "exported", path=args.folder)


def _corpus(args: argparse.Namespace) -> int:
    from clinic.visits.research import export_for_training

    with open_records(args.ui_language, create=False) as store:
        exported = export_for_training(store, args.folder, args.language, args.scale)
    return _tell(args.ui_language, "corpus", path=exported.manifest, speakers=exported.speakers, takes=exported.takes)


def _backup(args: argparse.Namespace) -> int:
    from clinic.records.backup import write_backup

    with open_records(args.ui_language, create=False) as store:
        write_backup(store, args.file)
    return _tell(args.ui_language, "backed_up", path=args.file)


def _restore(args: argparse.Namespace) -> int:
    from clinic.records import backup, vault

    language, secret = args.ui_language, os.environ.get(BACKUP_PASSPHRASE)
    if not vault.store_exists():
        store = backup.restore_new(args.file, secret or _passphrase(language, "ask_backup"))
    elif args.set_aside:
        store, aside = backup.restore_instead(args.file, secret or _passphrase(language, "ask_backup"))
        _tell(language, "set_aside", path=aside)
    else:
        passphrase = _passphrase(language)
        with vault.open_store(passphrase) as store:
            try:
                added = backup.restore_into(store, args.file, secret or passphrase)
            except GaeulError as error:
                if error.code != "backup_passphrase_wrong" or os.environ.get(PASSPHRASE) or secret:
                    raise
                added = backup.restore_into(store, args.file, _ask(language, "ask_backup"))
        for patient_id in added.renamed:
            _tell(language, "renamed", id=patient_id)
        return _tell(language, "merged", patients=added.patients, visits=added.visits)
    with store:
        return _tell(language, "restored", patients=len(store.search()))


def _delete(args: argparse.Namespace) -> int:
    language = args.ui_language
    with open_records(language, create=False) as store:
        patient = _patient(store, args.patient)
        if not args.yes:
            if not sys.stdin.isatty():
                raise GaeulError("delete_unconfirmed")
            _tell(language, "ask_delete", id=patient.id, visits=len(store.visits(patient.key)))
            if store.find_patient(sys.stdin.readline()) != patient:
                raise GaeulError("delete_unconfirmed")
        store.delete_patient(patient.key)
    return _tell(language, "deleted", id=patient.id)


def _recover(args: argparse.Namespace) -> int:
    from clinic.records.vault import recover_store

    language = args.ui_language
    recovery_key = _ask(language, "ask_recovery") if sys.stdin.isatty() else sys.stdin.readline()
    recover_store(recovery_key, _new_passphrase(language)).close()
    return _tell(language, "recovered")


def _patient(store: "Store", patient_id: str) -> "Patient":
    patient = store.find_patient(patient_id)
    if patient is None:
        raise GaeulError("patient_unknown", id=patient_id)
    return patient


def _passphrase(language: Language, question: str = "ask") -> str:
    return os.environ.get(PASSPHRASE) or _ask(language, question)


def _new_passphrase(language: Language) -> str:
    from clinic.records.keys import check_new_passphrase

    passphrase = os.environ.get(PASSPHRASE)
    if not passphrase:
        passphrase = _ask(language, "ask_new")
        check_new_passphrase(passphrase, _ask(language, "ask_again"))
    return passphrase


def _ask(language: Language, question: str) -> str:
    try:
        if sys.stdin.isatty():
            return getpass.getpass(say(language, f"records_command.{question}"))
    except EOFError:
        pass
    raise GaeulError("passphrase_needed")


def _tell(language: Language, key: str, /, **values: object) -> int:
    print(say(language, f"records_command.{key}", **values), file=sys.stderr)
    return 0
