"""The bundles on this machine, and the set-up of the default one."""

import os
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

import resources
from inference.bundles.bundle import MANIFEST, Bundle, open_bundle, verify, write_lasting
from inference.errors import GaeulError

Progress = Callable[[str, int, int], None]
"""Told the stage ("download" or "build"), how much is done and how much there is. Raising from it cancels."""

DEFAULT = "whisper-small"
DEFAULT_SOURCES = {"whisper": "whisper-small", "bert": "bert-base-multilingual-cased"}
DEFAULT_LETTERS = resources.ROOT / "adapters" / f"{DEFAULT}-letters.safetensors"
TUNED = "whisper-small-torgo"
TUNED_ADAPTER = resources.ROOT / "adapters" / f"{TUNED}.safetensors"
TUNED_PAUSE_TOKEN = 50360
TUNED_TERMS = "tuned on TORGO and emotiontts_open_db (non-profit research use)"
CHOICE = "in-use.txt"
DOWNLOADS = "downloads"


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


def find_bundle(name_or_folder: str) -> Path:
    installed = models_folder() / name_or_folder
    return installed if installed.exists() else Path(name_or_folder).resolve()


def use_bundle(name_or_folder: str) -> None:
    """A bundle that fails its hashes is refused, and the one in use stays."""
    folder = find_bundle(name_or_folder)
    verify(open_bundle(folder))
    with writing_models():
        choose(folder)


def choose(folder: Path) -> None:
    """In one step. An installed bundle is noted by its name alone, so that the models folder can move."""
    draft = models_folder() / f".{CHOICE}"
    write_lasting(draft, [(folder.name if folder.parent == models_folder() else str(folder)).encode()])
    draft.replace(models_folder() / CHOICE)


@contextmanager
def writing_models() -> Iterator[None]:
    try:
        models_folder().mkdir(parents=True, exist_ok=True)
        yield
    except OSError as error:
        raise GaeulError("models_unwritable", path=str(models_folder()), cause=error.strerror) from None


def ensure_bundle(progress: Progress | None = None) -> Path:
    """The bundle in use. Set-up runs only where there is none, or an earlier Gaeul built it."""
    active = active_bundle()
    if active is None or (active == models_folder() / DEFAULT and _fault(active) == "bundle_older"):
        return ensure_default(progress)
    return active


def ensure_default(progress: Progress | None = None, *, check_hashes: bool = False) -> Path:
    """Download and build the default bundle, unless it is there and whole."""
    return _ensure(DEFAULT, progress or _silently, check_hashes)


def ensure_tuned(progress: Progress | None = None) -> Path:
    """The default's networks with the shipped adapter merged in, as a second bundle. It is not put in use."""
    return _ensure(TUNED, progress or _silently, check_hashes=True)


def _ensure(name: str, progress: Progress, check_hashes: bool) -> Path:
    folder = models_folder() / name
    fault = _fault(folder, check_hashes)
    if fault == "bundle_newer":
        raise GaeulError(fault, path=str(folder))
    if fault:
        from filelock import FileLock

        with writing_models(), FileLock(models_folder() / ".set-up.lock"):
            if _fault(folder, check_hashes):  # another process may have finished it meanwhile
                _build(folder, progress)
    return folder


def _build(folder: Path, progress: Progress) -> None:
    from inference.bundles.build import Ingredients, build_bundle

    try:
        whisper, bert = fetch_checkpoints(list(DEFAULT_SOURCES.values()), progress)
    except GaeulError as error:
        raise GaeulError("setup_offline", **error.details) if error.code == "download_failed" else error from None
    sources = {role: describe_source(name) for role, name in DEFAULT_SOURCES.items()}
    ingredients = Ingredients(whisper, bert, DEFAULT_LETTERS)
    if folder.name == TUNED:
        ingredients = Ingredients(whisper, bert, adapter=TUNED_ADAPTER, pause_token=TUNED_PAUSE_TOKEN)
        sources["adapter"] = TUNED_TERMS
    if (folder / MANIFEST).exists():  # even one that is too old or too damaged to list its files
        shutil.rmtree(folder)
    build_bundle(folder, ingredients, sources, step=lambda *at: progress("build", *at))


def _fault(folder: Path, check_hashes: bool = False) -> str | None:
    """The code of the error for which the bundle cannot be used."""
    try:
        bundle = open_bundle(folder)
        if check_hashes:
            verify(bundle)
    except GaeulError as error:
        return error.code
    return None


def fetch_checkpoints(names: Sequence[str], progress: Progress | None = None) -> list[Path]:
    """The folders of public checkpoints named in ``resources/sources.toml``, downloaded on first use."""
    from inference.bundles.download import Source, fetch

    sources = msgspec.convert([_sources()[name] for name in names], list[Source])
    total, done = sum(stored.size for source in sources for stored in source.files.values()), 0

    def received(count: int) -> None:
        nonlocal done
        done += count
        (progress or _silently)("download", done, total)

    folders = [models_folder() / DOWNLOADS / name for name in names]
    with writing_models():
        for source, folder in zip(sources, folders, strict=True):
            fetch(source, folder, received)
    return folders


def pinned_names() -> list[str]:
    return list(_sources())


def describe_source(name: str) -> str:
    return "{repository} ({terms})".format(**_sources()[name])


def _sources() -> dict[str, dict[str, object]]:
    return msgspec.toml.decode((resources.ROOT / "sources.toml").read_bytes(), type=dict[str, dict[str, object]])


def _silently(stage: str, done: int, total: int) -> None:
    pass
