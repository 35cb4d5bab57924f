"""An image that fits the width it is given, and a chart that is drawn in the background."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from gui.parts.desk import Desk

if TYPE_CHECKING:
    from clinic.reports.charts import Chart

CHART_PX_PER_POINT = 1.55


class Picture(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._image = self._scaled = QImage()
        self._widest_px = 0

    def show_image(self, image: QImage, widest_px: int, description: str) -> None:
        self._image, self._scaled, self._widest_px = image, QImage(), widest_px
        self.setAccessibleName(description)
        self._fit()
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def _fit(self) -> None:
        height_px = min(self.width(), self._widest_px) * self._image.height() // max(self._image.width(), 1)
        self.setFixedHeight(height_px)

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._image.isNull():
            return
        width_px = min(self.width(), self._widest_px)
        device_px = round(width_px * self.devicePixelRatio())
        if self._scaled.width() != device_px:
            self._scaled = self._image.scaledToWidth(device_px, Qt.TransformationMode.SmoothTransformation)
            self._scaled.setDevicePixelRatio(self.devicePixelRatio())
        with QPainter(self) as painter:
            painter.drawImage((self.width() - width_px) // 2, 0, self._scaled)


class ChartView(Picture):
    def __init__(self, desk: Desk, draw: Callable[[], "Chart"]) -> None:
        super().__init__()
        desk.drawing.submit(self, draw, self._show_chart, desk.failed.emit, only_if_wanted=True)

    def _show_chart(self, chart: "Chart") -> None:
        self.show_image(QImage.fromData(chart.png), round(chart.width * CHART_PX_PER_POINT), chart.description)
