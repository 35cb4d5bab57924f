"""Install Gaeul beside this file and run it. Needs only Python.

python3 start.py [ARGUMENTS]          gaeul ARGUMENTS
python3 start.py --test [ARGUMENTS]   pytest ARGUMENTS, in an environment that also has the training libraries
"""

import hashlib
import os
import shutil
import subprocess
import sys
import venv
from importlib.util import find_spec
from pathlib import Path

ROOT = Path(__file__).resolve().parent

# Debian and Ubuntu's names. Windows and macOS wheels carry their own.
APPLICATION_PACKAGES = """
    espeak-ng libcups2 libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libportaudio2 libxcb-cursor0 libxcb-icccm4
    libxcb-image0 libxcb-keysyms1 libxcb-randr0 libxcb-render-util0 libxcb-shape0 libxcb-sync1 libxcb-xfixes0
    libxcb-xkb1 libx11-xcb1 libxkbcommon-x11-0 libxkbcommon0
"""
TEST_PACKAGES = "libasound2-plugins poppler-utils pulseaudio pulseaudio-utils strace"


def main(arguments: list[str]) -> int:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Gaeul needs Python 3.11 or newer.")
    testing = arguments[:1] == ["--test"]
    folder = ROOT / (".venv-test" if testing else ".venv")
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    packages = APPLICATION_PACKAGES.split() + (TEST_PACKAGES.split() if testing else [])
    recipe = hashlib.sha256((ROOT / "pyproject.toml").read_bytes() + " ".join(packages).encode()).hexdigest()
    installed = folder / f"installed-{recipe[:12]}"
    if not installed.exists():
        install_system_packages(packages + ([] if find_spec("ensurepip") else ["python3-venv"]))
        venv.create(folder, with_pip=True)
        run(str(programs / "python"), "-m", "pip", "install", "-q", "-e", f"{ROOT}[test]" if testing else str(ROOT))
        installed.touch()
    if testing:
        return subprocess.call([programs / "pytest", *arguments[1:]], cwd=ROOT)
    return subprocess.call([programs / "gaeul", *arguments])


def install_system_packages(packages: list[str]) -> None:
    if sys.platform != "linux":
        return
    if not shutil.which("apt-get"):
        print("Install your distribution's equivalents of:", *packages, file=sys.stderr)
        return
    listed = subprocess.check_output(["dpkg-query", "-Wf", "${db:Status-Status} ${Package} ${Provides}\n"], text=True)
    present = {name.strip(",") for line in listed.splitlines() if line.startswith("installed") for name in line.split()}
    if missing := [name for name in packages if name not in present]:
        apt = [*([] if os.geteuid() == 0 else ["sudo"]), "env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "-qq"]
        run(*apt, "update")
        run(*apt, "install", "-y", "--no-install-recommends", *missing)


def run(*command: str) -> None:
    print("+", *command, file=sys.stderr)
    if subprocess.call(command, stdout=sys.stderr):
        sys.exit("Set-up stopped at the command above.")


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
