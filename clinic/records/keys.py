"""One random key encrypts the store. The passphrase and the recovery key each seal a copy of it."""

import base64
import re
import secrets
import unicodedata
from dataclasses import dataclass
from pathlib import Path

import msgspec
from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.ciphers.aead import AESGCM
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from clinic.records.files import whole_file
from inference.errors import GaeulError

FORMAT = 1
KEY_BYTES = 32
SALT_BYTES = 16
NONCE_BYTES = 12
RECOVERY_BYTES = 20
SHORTEST_PASSPHRASE = 8
SCRYPT_COST = 2**17  # 128 MiB a guess


@dataclass(frozen=True)
class Keys:
    passphrase: bytes
    recovery: bytes
    format: int = FORMAT

    def by_passphrase(self, passphrase: str) -> bytes | None:
        return unseal(self.passphrase, passphrase)

    def by_recovery_key(self, typed: str) -> bytes | None:
        return unseal(self.recovery, tidy_code(typed))


def read_keys(path: Path) -> Keys:
    try:
        table = msgspec.json.decode(path.read_bytes(), type=dict)
        if table.get("format", FORMAT) > FORMAT:
            raise GaeulError("records_newer", path=str(path.parent))
        return msgspec.convert(table, Keys)
    except (FileNotFoundError, msgspec.DecodeError, TypeError):
        raise GaeulError("records_damaged", path=str(path.parent)) from None
    except OSError as error:
        raise GaeulError("records_unwritable", path=str(path), cause=error.strerror) from None


def write_keys(path: Path, keys: Keys) -> None:
    with whole_file(path) as file:
        file.write(msgspec.json.encode(keys))


def check_new_passphrase(passphrase: str, again: str) -> None:
    """For a passphrase that a person has just typed twice."""
    if len(passphrase) < SHORTEST_PASSPHRASE:
        raise GaeulError("passphrase_short", shortest=SHORTEST_PASSPHRASE)
    if passphrase != again:
        raise GaeulError("passphrase_differs")


def new_code(size_bytes: int = RECOVERY_BYTES) -> str:
    """A random secret to print, in groups of four."""
    return tidy_code(base64.b32encode(secrets.token_bytes(size_bytes)).decode())


def tidy_code(typed: str) -> str:
    """Forgive case, spacing, and digits typed for the letters that look like them."""
    letters = re.sub("[^A-Z2-7]", "", typed.upper().translate(str.maketrans("018", "OIB")))
    return "-".join(re.findall(".{1,4}", letters))


def seal(data: bytes, secret: str) -> bytes:
    if not secret:
        raise GaeulError("passphrase_empty")
    salt, nonce = secrets.token_bytes(SALT_BYTES), secrets.token_bytes(NONCE_BYTES)
    return salt + nonce + _cipher(secret, salt).encrypt(nonce, data, None)


def unseal(sealed: bytes, secret: str) -> bytes | None:
    """None for a wrong secret, and for bytes that were changed."""
    body = SALT_BYTES + NONCE_BYTES
    try:
        return _cipher(secret, sealed[:SALT_BYTES]).decrypt(sealed[SALT_BYTES:body], sealed[body:], None)
    except (InvalidTag, ValueError):
        return None


def _cipher(secret: str, salt: bytes) -> AESGCM:
    # Systems differ in whether typed Hangul arrives composed.
    typed = unicodedata.normalize("NFC", secret).encode(errors="surrogateescape")
    return AESGCM(Scrypt(salt, KEY_BYTES, n=SCRYPT_COST, r=8, p=1).derive(typed))
