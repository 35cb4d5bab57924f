import errno
import hashlib
import json
import random
import resource
import shutil
import signal
import stat
import struct
import subprocess
import sys
import zipfile
from contextlib import contextmanager
from types import SimpleNamespace

import pytest
from filelock import FileLock

import resources
from clinic.commands.cli import run
from clinic.wording import explain
from inference.bundles import packs
from inference.bundles.bundle import FORMAT, MANIFEST, open_bundle, verify
from inference.bundles.library import active_bundle, installed_bundles
from inference.errors import GaeulError
from inference.result import Language
from tests.support.bundles import make_bundle

WEIGHTS = b"new weights " * 500


def install(path):
    return packs.install_pack(path, lambda share: None)


@pytest.fixture
def pack(tmp_path):
    """Of another bundle with the name of the one in use."""
    return packs.write_pack(make_bundle(tmp_path / "elsewhere" / "first", WEIGHTS), tmp_path, lambda share: None)


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file() and path.suffix != ".lock"}


@contextmanager
def refused(tmp_path, code):
    before = contents(tmp_path)
    with pytest.raises(GaeulError, match=code) as caught:
        yield
    assert all(explain(language, caught.value) for language in Language)
    assert contents(tmp_path) == before


def rewrite(pack, extra=(), listed=False, compression=zipfile.ZIP_STORED, **fields):
    """Write the pack again with further members, which the manifest may list, or with other fields in the manifest."""
    with zipfile.ZipFile(pack) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members.pop(MANIFEST)) | fields
    if listed:
        manifest["files"] |= {name: {"size": 1, "sha256": hashlib.sha256(b"x").hexdigest()} for name in extra}
    with zipfile.ZipFile(pack, "w", compression) as archive:
        for name, content in [(MANIFEST, json.dumps(manifest)), *members.items(), *((name, b"x") for name in extra)]:
            archive.writestr(name, content)
    return manifest


@contextmanager
def largest_file(size_bytes):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_the_commands_carry_a_bundle_to_a_computer_that_cannot_download_one(models, tmp_path, monkeypatch, capsys):
    def gaeul(*arguments):
        return run(["models", *map(str, arguments)], window=pytest.fail, train=pytest.fail)

    make_bundle(tmp_path / "병동 3", WEIGHTS)
    assert gaeul("pack", tmp_path, "--bundle", tmp_path / "병동 3") == 0
    monkeypatch.setenv("GAEUL_MODELS", str(tmp_path / "clinic"))
    monkeypatch.setenv("HF_ENDPOINT", "nowhere")
    assert gaeul("setup") == 2
    assert "gaeul models install" in capsys.readouterr().err
    assert gaeul("install", tmp_path / "병동 3.gaeul-model") == 0
    assert (active_bundle() / "graph.data").read_bytes() == WEIGHTS
    assert gaeul("setup") == gaeul("list") == 0
    assert "* 병동 3\t" in capsys.readouterr().out


def test_another_bundle_of_the_same_name_stays_and_the_same_one_is_mended(models, pack):
    shares = []
    assert packs.install_pack(pack, shares.append) == active_bundle() == models / "first-2"
    assert (shares, shares[-1]) == (sorted(shares), 1)
    (models / "first-2" / "graph.data").write_bytes(WEIGHTS.upper())
    (models / "first-2" / "graph.onnx").unlink()
    (pack.parent / f"._{pack.name}").write_text("what macOS leaves on a FAT32 stick")
    assert install(pack.parent) == install(pack.parent / "elsewhere" / "first") == models / "first-2"
    assert [bundle.manifest.name for bundle in installed_bundles()] == ["first", "first-2", "second"]
    for bundle in installed_bundles():
        verify(bundle)


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda pack: pack.write_bytes(pack.read_bytes()[:4000]), "pack_damaged"),
        (lambda pack: pack.write_bytes(pack.read_bytes()[:4000] + bytes(4000)), "pack_damaged"),
        (lambda pack: pack.write_bytes(pack.read_bytes().replace(b"new weights", b"New weights", 1)), "pack_damaged"),
        (lambda pack: pack.write_bytes(b""), "pack_damaged"),
        (lambda pack: pack.unlink(), "file_missing"),
        (lambda pack: rewrite(pack, format=FORMAT + 1, whisper="another shape"), "bundle_newer"),
        (lambda pack: rewrite(pack, format=FORMAT - 1), "bundle_older"),
        (lambda pack: rewrite(pack, files={}), "not_a_bundle"),
        (lambda pack: rewrite(pack, sources={"long": "x" * 2**20}), "not_a_bundle"),
        (lambda pack: rewrite(pack, ["unlisted"]), "pack_damaged"),
        (lambda pack: rewrite(pack, [f"{number:0100}" for number in range(8000)]), "pack_damaged"),
        (lambda pack: rewrite(pack, compression=zipfile.ZIP_DEFLATED), "pack_foreign"),
        (lambda pack: rewrite(pack, name="Downloads"), "bundle_unsafe"),
    ],
)
def test_a_spoilt_pack_changes_nothing(models, pack, tmp_path, spoil, code):
    spoil(pack)
    with refused(tmp_path, code):
        install(pack)


def test_a_sound_archive_with_the_wrong_hash_changes_nothing(models, pack, tmp_path):
    files = rewrite(pack)["files"]
    files["graph.onnx"]["sha256"] = "0" * 64
    rewrite(pack, files=files)
    with refused(tmp_path, "pack_damaged"):
        install(pack)


@pytest.mark.parametrize(
    "name",
    ["../out", "{root}/out", "..\\out", "C:out", "a:stream", "..", "a/b", "NUL", "com1.txt", "a.", "a ", "GRAPH~1.DAT"],
)
def test_no_name_leads_out_of_the_folder(models, pack, tmp_path, name):
    name, whole, folder = name.format(root=tmp_path), pack.read_bytes(), tmp_path / "elsewhere" / "first"
    for change in ({"name": name}, {"extra": [name]}, {"extra": [name], "listed": True}):
        pack.write_bytes(whole)
        manifest = rewrite(pack, **change)
        with refused(tmp_path, "bundle_unsafe"):
            install(pack)
    (folder / MANIFEST).write_text(json.dumps(manifest))
    with refused(tmp_path, "bundle_unsafe"):
        install(folder)


def test_links_and_names_that_differ_only_in_case_are_refused(models, pack, tmp_path):
    rewrite(pack, ["Graph.data"], listed=True)
    with refused(tmp_path, "bundle_unsafe"):
        install(pack)
    link = zipfile.ZipInfo("link")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    rewrite(pack, [link])
    with refused(tmp_path, "pack_foreign"):
        install(pack)


def test_a_pack_that_claims_more_than_it_holds_is_refused_before_any_copying(models, pack, tmp_path):
    files = rewrite(pack)["files"]
    files["graph.data"]["size"] = 2**31
    rewrite(pack, files=files)
    pack.write_bytes(pack.read_bytes().replace(struct.pack("<I", len(WEIGHTS)) * 2, struct.pack("<I", 2**31) * 2))
    with refused(tmp_path, "pack_damaged"):
        packs.install_pack(pack, pytest.fail)


def test_a_full_disk_changes_nothing(models, pack, tmp_path, monkeypatch):
    source = tmp_path / "elsewhere" / "first"
    with refused(tmp_path, "models_unwritable"), largest_file(1000):
        install(pack)
    with refused(tmp_path, "output_unwritable"), largest_file(1000):
        packs.write_pack(source, pack, lambda share: None)
    monkeypatch.setattr(shutil, "disk_usage", lambda path: SimpleNamespace(free=1000))
    with refused(tmp_path, "pack_no_room"):
        packs.install_pack(pack, pytest.fail)
    with refused(tmp_path, "pack_no_room"):
        packs.write_pack(source, pack, pytest.fail)


def test_a_drive_with_a_largest_file_size_is_named(pack, tmp_path, monkeypatch):
    monkeypatch.setattr(packs, "FAT32_LARGEST_BYTES", 1000)
    with refused(tmp_path, "pack_too_large"), largest_file(1000):
        packs.write_pack(tmp_path / "elsewhere" / "first", pack, lambda share: None)


def test_packing_refuses_a_damaged_bundle_and_never_replaces_another_file(models, pack, tmp_path):
    with refused(tmp_path, "output_would_replace"):
        packs.write_pack(models / "first", models / "second" / "graph.data", pytest.fail)
    (models / "first" / "graph.data").write_bytes(b"WEIGHTS")
    with refused(tmp_path, "pack_damaged"):
        packs.write_pack(models / "first", pack, lambda share: None)


def test_a_stick_pulled_out_or_a_second_install_changes_nothing(models, pack, tmp_path, monkeypatch):
    def gone(*arguments):
        raise OSError(errno.EIO, "Input/output error")

    with refused(tmp_path, "pack_busy"), FileLock(models / ".install.lock"):
        install(pack)
    with refused(tmp_path, "file_unreadable"):
        packs.install_pack(pack, lambda share: monkeypatch.setattr(packs._PackFile, "read", gone))


KILLED_INSTALL = """
import itertools, os, signal, sys
from pathlib import Path
from inference.bundles.bundle import open_bundle, verify
from inference.bundles.library import active_bundle
from inference.bundles.packs import install_pack

for step in itertools.count():
    if not os.fork():
        steps = itertools.count()
        def kill(event, _):
            if event in ("open", "os.rename", "os.mkdir") and next(steps) == step:
                os.kill(os.getpid(), signal.SIGKILL)
        sys.addaudithook(kill)
        install_pack(Path(sys.argv[1]), lambda share: None)
        os._exit(0)
    status = os.wait()[1]
    verify(open_bundle(active_bundle()))
    print(active_bundle().name)
    if not os.WIFSIGNALED(status):
        break
"""


def test_a_kill_at_any_step_leaves_a_whole_bundle_in_use(models, pack):
    for steps_expected in ({"first", "first-2"}, {"first-2"}):
        command = [sys.executable, "-u", "-c", KILLED_INSTALL, pack]
        in_use = subprocess.check_output(command, cwd=resources.ROOT.parent, text=True).split()
        assert (len(in_use) > 8, set(in_use), in_use[-1]) == (True, steps_expected, "first-2")
    assert not (models / ".incoming").exists()


def test_a_mangled_pack_is_refused_or_gives_the_same_bundle(models, pack):
    whole, chance, refusals = pack.read_bytes(), random.Random(0), 0
    structure = [at for at in range(len(whole)) if not 0 <= at - whole.index(WEIGHTS) < len(WEIGHTS)]
    for _ in range(400):
        mangled = bytearray(whole)
        for at in chance.sample(structure, chance.randint(1, 3)):
            mangled[at : at + chance.choice([0, 1, 1, 1, 4])] = chance.choice([b"\xff" * 4, b"\0", chance.randbytes(1)])
        pack.write_bytes(mangled)
        try:
            assert (install(pack) / "graph.data").read_bytes() == WEIGHTS
        except GaeulError:
            refusals += 1
        verify(open_bundle(active_bundle()))
    assert 200 < refusals < 400


def test_a_mangled_manifest_is_refused_or_installs_whole(models, pack):
    folder, chance = pack.parent / "elsewhere" / "first", random.Random(0)
    whole, refusals = (folder / MANIFEST).read_bytes(), 0
    for _ in range(400):
        at = chance.randrange(len(whole))
        piece = chance.choice([b"[" * 5000, b"-", b"\xff", b"\\ud800", b"\\u0000", b"9" * 40, chance.randbytes(1)])
        (folder / MANIFEST).write_bytes(whole[:at] + piece + whole[at + chance.randint(0, 1) :])
        try:
            verify(open_bundle(install(folder)))
        except GaeulError:
            refusals += 1
    assert 300 < refusals < 400
