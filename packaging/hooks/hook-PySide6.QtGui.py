"""Take only the Qt plugins that a desktop needs. The others would bring GTK, QML and a VNC server along."""

import re
from pathlib import Path

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

UNUSED = re.compile(r"gtk3|virtualkeyboard|vnc|tuio|evdev|eglfs|linuxfb|minimal|vkkhr|qpdf")

hiddenimports, found, datas = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in found if not UNUSED.search(Path(source).name)]
