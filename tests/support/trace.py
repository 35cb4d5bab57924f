"""Run a program under strace, children and native code included, and list what it did that it should not.

python3 tests/support/trace.py FOLDER... -- COMMAND...   fails if COMMAND does, opens an IP socket or writes elsewhere
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

CHANGES = "creat|mkdir|mknod|rename|link|symlink|unlink|rmdir|truncate|chmod|fchmodat|chown|lchown|fchownat|utime"
CALL = re.compile(r"(\w+)\((.*)\) += (-?\d+)(?:<(.*?)>)?")
PATH = re.compile(r'(?:<([^>]*)>, )?"([^"]*)"')
NETWORK = re.compile(r"\bAF_(INET6?|PACKET)\b")
WRITABLE, CREATING = re.compile(r"O_(WRONLY|RDWR)"), re.compile(r"O_(CREAT|TRUNC|TMPFILE)")
# Devices, the kernel's own files, and shared memory: semaphores, and PortAudio's look for a JACK server.
NOT_FILES = re.compile(r"/dev/(?!shm/)|/dev/shm/(sem\.|jack)|/proc/|/memfd:|pipe:|socket:")


def watch(command, folders, cwd, **options):
    """Gives the finished process, its trespasses, and the paths inside ``folders`` that it changed."""
    with tempfile.TemporaryDirectory() as logs:
        started_ns = Path(logs).stat().st_ctime_ns
        calls = f"trace=/^(socket|connect|open|{CHANGES})"
        strace = ["strace", "-ff", "--seccomp-bpf", "-qq", "-xx", "-y", "-e", calls, "-o", f"{logs}/log"]
        done = subprocess.run([*strace, *command], cwd=cwd, **options)
        lines = [line for log in Path(logs).iterdir() for line in log.read_text().splitlines()]
    changed = {path for line in lines for path in _changed(line, cwd, started_ns) if not NOT_FILES.match(path)}
    own = {path for path in changed if any(Path(path).is_relative_to(folder) for folder in folders)}
    return done, sorted({line for line in lines if NETWORK.search(line)} | (changed - own)), own


def _changed(line, cwd, started_ns):
    call = CALL.match(line)
    if not call or int(call[3]) < 0:
        return []
    if call[1].startswith("open"):
        path = _text(call[4])
        return [path] if CREATING.search(call[2]) or (WRITABLE.search(call[2]) and _touched(path, started_ns)) else []
    if re.match(CHANGES, call[1]):
        paths = [os.path.normpath(Path(_text(start) or cwd, _text(name))) for start, name in PATH.findall(call[2])]
        return paths[-1:] if "link" in call[1] else paths
    return []


def _touched(path, since_ns):
    """Opening is not writing: fontconfig opens a stale system cache for writing only to lock it."""
    return not Path(path).exists() or Path(path).stat().st_ctime_ns >= since_ns


def _text(escaped):
    return os.fsdecode(bytes.fromhex(escaped.replace("\\x", "")))


if __name__ == "__main__":
    split = sys.argv.index("--")
    process, trespasses, written = watch(sys.argv[split + 1 :], sys.argv[1:split], Path.cwd())
    print(f"Paths changed in the folders allowed: {len(written)}. Trespasses: {len(trespasses)}", *trespasses, sep="\n")
    sys.exit(process.returncode or bool(trespasses))
