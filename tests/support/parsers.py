"""Each reader of users' input as a function of bytes, with valid samples to spoil. Only GaeulError may escape."""

import io
from contextlib import contextmanager, suppress
from dataclasses import replace

import msgspec
import numpy as np

from clinic.commands.jobs import manifest_jobs
from clinic.practice import travel
from clinic.practice.diary import Diary
from clinic.practice.history import practice_history
from clinic.practice.model import Plan
from clinic.records.backup import restore_into, write_backup
from clinic.records.keys import seal
from clinic.records.model import Patient, now
from clinic.settings import Settings, load_settings, settings_path
from clinic.visits.materials import read_material
from clinic.wording import explain
from inference.alignment.align import align
from inference.audio.files import decode
from inference.audio.recording import Recording
from inference.errors import GaeulError
from inference.protocol import FOLDER, Prompt, load_protocol
from inference.result import Language
from tests.support.audio_files import encoded
from tests.support.practice import attempt
from tests.support.records import PASSPHRASE, noise
from tests.support.sounds import primer
from training.corpora import read_corpus

MANIFEST = 'Ward 5\npath,prompt,speaker,severity\nsub\\a.wav,"붉은색, 푸른색",P-001,0\nb.wav,가을,007,2\n'
LISTS = ("sep=;\nno;단어\n1;사과\n2;배", '1. ship\n2. "yes, please"\n', 'Dr. Park said "No." We\nleft.\n\n비가 와요.')
TEXTS = (
    "It's 1,250.5 km on the 21st, at 9:30 for $3.05 | 1/2 of 1999",
    "3시 20분에 1만 2,500원, 6월 10일 | 세 개 3.5% TV",
)
CODECS = {
    "wav": "pcm_f32le",
    "flac": "flac",
    "mp3": "libmp3lame",
    "adts": "aac",
    "mp4": "aac",
    "ogg": "libopus",
    "webm": "libopus",
}


@contextmanager
def explained():
    try:
        yield
    except GaeulError as error:
        assert all(explain(language, error) for language in Language)  # noqa: PT017


def saved(path, data):
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(data)
    return path


def manifest(folder, _):
    def read(data):
        with explained():
            read_corpus(saved(folder / "m.csv", data), Language.KO)
        manifest_jobs(folder / "m.csv", None, None)

    return read, [MANIFEST.encode(), MANIFEST.replace(",", ";").encode("utf-8-sig")]


def protocol(folder, _):
    samples = [(FOLDER / f"{name}.toml").read_bytes() for name in ("autumn", "uaspeech", "uaspeech-block1")]
    return lambda data: load_protocol(str(saved(folder / "p.toml", data))), samples


def material(folder, _):
    def read(data):
        for name in ("a.txt", "a.csv"):
            saved(folder / name, data)
            for language, passage in zip(Language, (len(data) % 2 == 0, len(data) % 2 == 1), strict=True):
                with explained():
                    assert read_material(folder / name, language, passage=passage).prompts

    return read, [text.encode() for text in LISTS]


def settings(*_):
    def read(data):
        saved(settings_path(), data)
        load_settings()

    return read, [msgspec.json.encode(Settings(Language.KO, "마이크"))]


def text(*_):
    def read(data):
        prompt, _, heard = data.decode(errors="ignore").partition("|")
        for language in Language:
            align(Prompt(prompt, language), heard)

    return read, [each.encode() for each in TEXTS]


def audio(*_):
    def read(data):
        assert np.isfinite(Recording.from_samples(*decode(io.BytesIO(data), "a")).samples).all()

    sound = primer()[8000:9600]
    return read, [encoded(sound), *(encoded([sound, sound], form, codec) for form, codec in CODECS.items())]


def backup(folder, store):
    write_backup(store, folder / "good")
    return lambda data: restore_into(store, saved(folder / "bad", data), PASSPHRASE), [(folder / "good").read_bytes()]


def practice_file(folder, store):
    """What is spoilt lies under the seal, which would otherwise turn every change away."""
    diary = Diary(store, store.add_patient(Patient("P-001")).key)
    plan = diary.assign(Plan(diary.patient_key, Language.EN, phrases=("Good day",)))
    diary.set_model("Good day", noise(samples=6))
    tried = attempt("ship", "sip", 0, patient_key=diary.patient_key)

    def read(data):
        path = saved(folder / "plan", travel.MAGIC + bytes([travel.FORMAT]) + seal(data, plan.code))
        with suppress(InterruptedError), store.database.transaction():
            travel.receive(diary, path)
            practice_history(diary), diary.best("ship"), diary.model("Good day")
            raise InterruptedError  # so that the next begins from the same diary

    return read, [msgspec.json.encode(travel.Parcel("P-001", replace(plan, changed_at=now()), [tried], diary.clips()))]


PARSERS = (manifest, protocol, material, settings, text, audio, backup, practice_file)
