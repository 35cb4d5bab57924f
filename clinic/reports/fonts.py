"""The font that ships with Gaeul, so that Korean needs none from the system."""

from functools import cache

import resources

REGULAR = resources.ROOT / "fonts" / "NanumGothic.ttf"
BOLD = resources.ROOT / "fonts" / "NanumGothicBold.ttf"


@cache
def load_fonts() -> str:
    """Give Qt the font, once, and return its family. A QGuiApplication must exist."""
    from PySide6.QtGui import QFontDatabase

    # From bytes: native code may not open a path under a Korean user name.
    regular, _ = (QFontDatabase.addApplicationFontFromData(path.read_bytes()) for path in (REGULAR, BOLD))
    return QFontDatabase.applicationFontFamilies(regular)[0]
