import csv
import os
from pathlib import Path

import pytest
from hypothesis import settings

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

settings.register_profile("quick", max_examples=50, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")

SPEECH = Path(__file__).parents[2] / "shared" / "speech"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Keep every test away from the records and settings of whoever runs it."""
    monkeypatch.setenv("GAEUL_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("GAEUL_PASSPHRASE", raising=False)
    return tmp_path / "home"


@pytest.fixture(scope="session")
def speech():
    if not SPEECH.is_dir():
        pytest.skip("needs the research recordings in ../shared/speech")
    return SPEECH


@pytest.fixture(scope="session")
def corpus(speech):
    """corpus("torgo", speaker="FC01") gives the matching manifest rows, with whole paths."""

    def rows(name, **wanted):
        with (speech / name / "manifest.csv").open(encoding="utf-8") as file:
            found = [row for row in csv.DictReader(file) if wanted.items() <= row.items()]
        return [row | {"path": speech / name / row["path"]} for row in found]

    return rows


@pytest.fixture(scope="session")
def assessor():
    """The default bundle on the CPU, set up on first use."""
    from inference.assessor import Assessor
    from inference.bundles.library import ensure_bundle

    return Assessor(ensure_bundle(), "cpu")
