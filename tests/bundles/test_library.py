import pytest

from inference.bundles import build, library
from inference.bundles.build import extend_bundle
from inference.bundles.bundle import FORMAT, MANIFEST, open_bundle, verify
from inference.bundles.library import (
    DEFAULT,
    active_bundle,
    ensure_bundle,
    ensure_default,
    installed_bundles,
    use_bundle,
)
from inference.errors import GaeulError
from tests.support.bundles import make_bundle


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda folder: (folder / "graph.data").write_bytes(b"wei"), "bundle_damaged"),
        (lambda folder: (folder / "graph.data").write_bytes(b"WEIGHTS"), "bundle_damaged"),
        (lambda folder: (folder / MANIFEST).write_text(f'{{"format": {FORMAT + 1}}}'), "bundle_newer"),
        (lambda folder: (folder / MANIFEST).write_text(f'{{"format": {FORMAT - 1}}}'), "bundle_older"),
        (lambda folder: (folder / MANIFEST).unlink(), "not_a_bundle"),
    ],
)
def test_a_spoilt_bundle_is_refused_and_the_working_one_stays(models, spoil, code):
    spoil(models / "second")
    with pytest.raises(GaeulError, match=code):
        use_bundle("second")
    assert active_bundle() == models / "first"


def test_a_bundle_elsewhere_can_be_used(models, tmp_path):
    site = extend_bundle(open_bundle(models / "first"), tmp_path / "site", {"norms-en.json": b"{}"})
    use_bundle(str(site.folder))
    assert active_bundle() == site.folder
    assert set(site.manifest.files) == {"graph.data", "graph.onnx", "norms-en.json"}
    assert {bundle.manifest.name for bundle in installed_bundles()} == {"first", "second", "site"}


def test_a_folder_of_other_files_is_never_replaced(models, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / MANIFEST).write_text("{}")
    with pytest.raises(GaeulError, match="folder_in_use"):
        extend_bundle(open_bundle(models / "first"), tmp_path / "notes", {})
    assert (tmp_path / "notes" / MANIFEST).read_text() == "{}"


@pytest.fixture
def default(models, monkeypatch):
    """The default bundle in use, and a set-up that makes small files in place of graphs."""
    monkeypatch.setattr(library, "fetch_checkpoints", lambda names, progress: [models] * len(names))
    monkeypatch.setattr(build, "build_bundle", lambda folder, *_, step: make_bundle(folder, b"rebuilt"))
    use_bundle(str(make_bundle(models / DEFAULT)))
    return models / DEFAULT


def test_a_default_of_an_older_format_is_rebuilt_and_a_newer_one_is_kept(default):
    (default / MANIFEST).write_text(f'{{"format": {FORMAT + 1}}}')
    with pytest.raises(GaeulError, match="bundle_newer"):
        ensure_default()
    assert (default / "graph.data").read_bytes() == b"weights"
    (default / MANIFEST).write_text(f'{{"format": {FORMAT - 1}}}')
    assert (ensure_bundle() / "graph.data").read_bytes() == b"rebuilt"


@pytest.mark.parametrize("name", ["graph.data", MANIFEST])
def test_only_set_up_itself_rebuilds_a_damaged_default(default, name):
    (default / name).write_bytes(b"WEIGHTS")
    assert (ensure_bundle() / name).read_bytes() == b"WEIGHTS"
    verify(open_bundle(ensure_default(check_hashes=True)))
