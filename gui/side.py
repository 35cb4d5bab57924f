"""Pages about this computer, which can be opened in the middle of other work."""

from collections.abc import Callable

from gui.parts.desk import Desk
from gui.parts.page import NARROW_PX, Page


class SidePage(Page):
    def __init__(
        self, desk: Desk, title: str, back: Callable[[], object], loss: str, width_px: int = NARROW_PX
    ) -> None:
        super().__init__(desk, title, back, width_px=width_px)
        self._loss = loss

    def loss(self) -> str:
        """That of the page from which this one was opened."""
        return self._loss


def open_help(desk: Desk, back: Callable[[], object], loss: str = "") -> None:
    from gui.help import HelpPage

    desk.go(lambda: HelpPage(desk, back, loss))


def open_packs(desk: Desk, back: Callable[[], object], loss: str = "") -> None:
    from gui.packs import PacksPage

    desk.go(lambda: PacksPage(desk, back, loss))
