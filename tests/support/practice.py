"""Attempts with the marks that the real alignment gives, and a keyring that stays inside the test."""

from datetime import UTC, datetime, timedelta

import keyring
import pytest
from keyring.backend import KeyringBackend

from clinic.practice.model import Attempt
from inference.alignment.align import align
from inference.protocol import Prompt
from inference.result import Language, Status, Take

START = datetime(2020, 3, 1, 10, tzinfo=UTC)


def heard(text, transcript=None, language=Language.EN):
    transcript = transcript or text
    return Take("", text, Status.SCORED, transcript=transcript, marks=align(Prompt(text, language), transcript).marks)


def attempt(text, transcript=None, day=0, language=Language.EN, patient_key="patient"):
    return Attempt(patient_key, language, heard(text, transcript, language), START + timedelta(day))


class MemoryKeyring(KeyringBackend):
    priority = 0

    def __init__(self):
        super().__init__()
        self.secrets = {}

    def get_password(self, service, username):
        return self.secrets.get((service, username))

    def set_password(self, service, username, password):
        self.secrets[service, username] = password


@pytest.fixture
def memory_keyring(monkeypatch):
    backend = MemoryKeyring()
    monkeypatch.setattr(keyring.core, "_keyring_backend", backend)
    return backend
