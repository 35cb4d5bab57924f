"""The bundles on this machine, and the set-up of the default one."""

import os
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec
import platformdirs

import resources
from inference.bundles.bundle import Bundle, open_bundle, verify
from inference.errors import GaeulError

Progress = Callable[[str, int, int], None]
"""Told the stage ("download" or "build"), how much is done and how much there is. Raising from it cancels."""

DEFAULT = "whisper-small"
DEFAULT_SOURCES = {"whisper": "whisper-small", "bert": "bert-base-multilingual-cased", "ctc": "wav2vec2-base-960h"}
TUNED = "whisper-small-torgo"
TUNED_ADAPTER = resources.ROOT / "adapters" / f"{TUNED}.safetensors"
TUNED_PAUSE_TOKEN = 50360
TUNED_TERMS = "tuned on TORGO and emotiontts_open_db (non-profit research use)"
CHOICE = "in-use.txt"


def models_folder() -> Path:
    return Path(os.environ.get("GAEUL_MODELS") or platformdirs.user_data_path("gaeul", appauthor=False) / "models")


def installed_bundles() -> list[Bundle]:
    """Those in the models folder, and the one in use wherever it lies."""
    bundles = []
    for folder in sorted({*models_folder().glob("[!.]*"), *filter(None, [active_bundle()])}):
        with suppress(GaeulError):
            bundles.append(open_bundle(folder))
    return bundles


def active_bundle() -> Path | None:
    choice = models_folder() / CHOICE
    if choice.exists():
        return models_folder() / choice.read_text(encoding="utf-8")
    return models_folder() / DEFAULT if (models_folder() / DEFAULT).exists() else None


def use_bundle(name_or_folder: str) -> None:
    """A bundle that fails its hashes is refused, and the one in use stays."""
    installed = models_folder() / name_or_folder
    chosen = name_or_folder if installed.exists() else str(Path(name_or_folder).resolve())
    verify(open_bundle(models_folder() / chosen))
    models_folder().mkdir(parents=True, exist_ok=True)
    (models_folder() / CHOICE).write_text(chosen, encoding="utf-8")


def ensure_bundle(progress: Progress | None = None) -> Path:
    return active_bundle() or ensure_default(progress)


def ensure_default(progress: Progress | None = None) -> Path:
    """Download and build the default bundle, unless it is there and whole."""
    return _ensure(DEFAULT, progress)


def ensure_tuned(progress: Progress | None = None) -> Path:
    """The default's networks with the shipped adapter merged in, as a second bundle. It is not put in use."""
    return _ensure(TUNED, progress)


def _ensure(bundle_name: str, progress: Progress | None) -> Path:
    folder = models_folder() / bundle_name
    with suppress(GaeulError):
        return open_bundle(folder).folder
    from filelock import FileLock

    from inference.bundles.build import Ingredients, build_bundle

    report = progress or _silently
    sources = {role: describe_source(name) for role, name in DEFAULT_SOURCES.items()}
    try:
        with FileLock(models_folder() / ".set-up.lock"):
            with suppress(GaeulError):  # another process may have finished it meanwhile
                return open_bundle(folder).folder
            whisper, bert, ctc = fetch_checkpoints(list(DEFAULT_SOURCES.values()), report)
            ingredients = Ingredients(whisper, bert, ctc)
            if bundle_name == TUNED:
                ingredients = Ingredients(whisper, bert, ctc, TUNED_ADAPTER, TUNED_PAUSE_TOKEN)
                sources["adapter"] = TUNED_TERMS
            build_bundle(folder, ingredients, sources, step=lambda *at: report("build", *at))
    except OSError as error:
        raise GaeulError("models_unwritable", path=str(models_folder()), cause=error.strerror) from None
    return folder


def fetch_checkpoints(names: Sequence[str], progress: Progress | None = None) -> list[Path]:
    """The folders of public checkpoints named in ``resources/sources.toml``, downloaded on first use."""
    from inference.bundles.download import Source, fetch

    sources = msgspec.convert([_sources()[name] for name in names], list[Source])
    total, done = sum(stored.size for source in sources for stored in source.files.values()), 0

    def received(count: int) -> None:
        nonlocal done
        done += count
        (progress or _silently)("download", done, total)

    folders = [models_folder() / "downloads" / name for name in names]
    try:
        for source, folder in zip(sources, folders, strict=True):
            fetch(source, folder, received)
    except OSError as error:
        raise GaeulError("models_unwritable", path=str(models_folder()), cause=error.strerror) from None
    return folders


def pinned_names() -> list[str]:
    return list(_sources())


def describe_source(name: str) -> str:
    return "{repository} ({terms})".format(**_sources()[name])


def _sources() -> dict[str, dict[str, object]]:
    return msgspec.toml.decode((resources.ROOT / "sources.toml").read_bytes(), type=dict[str, dict[str, object]])


def _silently(stage: str, done: int, total: int) -> None:
    pass
