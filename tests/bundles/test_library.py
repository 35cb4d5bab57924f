import pytest

from inference.bundles.build import extend_bundle
from inference.bundles.bundle import MANIFEST, Manifest, open_bundle, seal
from inference.bundles.library import active_bundle, installed_bundles, use_bundle
from inference.errors import GaeulError
from inference.recogniser.spec import WhisperSpec


@pytest.fixture
def models(tmp_path, monkeypatch):
    folder = tmp_path / "모델 폴더"
    monkeypatch.setenv("GAEUL_MODELS", str(folder))
    for name in ("first", "second"):
        (folder / name).mkdir(parents=True)
        (folder / name / "graph.data").write_bytes(b"weights")
        seal(folder / name, Manifest(name, "abc", WhisperSpec(8, 1, 1, 1, 80, ((0, 0),), ()), {}))
    use_bundle("first")
    return folder


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda folder: (folder / "graph.data").write_bytes(b"wei"), "bundle_damaged"),
        (lambda folder: (folder / "graph.data").write_bytes(b"WEIGHTS"), "bundle_damaged"),
        (lambda folder: (folder / MANIFEST).write_text('{"format": 2}'), "bundle_format"),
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
    assert set(site.manifest.files) == {"graph.data", "norms-en.json"}
    assert {bundle.manifest.name for bundle in installed_bundles()} == {"first", "second", "site"}


def test_a_folder_of_other_files_is_never_replaced(models, tmp_path):
    (tmp_path / "notes").mkdir()
    (tmp_path / "notes" / MANIFEST).write_text("{}")
    with pytest.raises(GaeulError, match="folder_in_use"):
        extend_bundle(open_bundle(models / "first"), tmp_path / "notes", {})
    assert (tmp_path / "notes" / MANIFEST).read_text() == "{}"
