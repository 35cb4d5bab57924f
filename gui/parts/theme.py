"""Colours, type and sizes. A widget picks its look by its ``role`` property."""

from PySide6.QtCore import QDir
from PySide6.QtGui import QColor, QFont, QIcon, QPalette
from PySide6.QtWidgets import QApplication

import resources
from clinic.reports import palette
from clinic.reports.fonts import load_fonts

INK = palette.INK
MUTED = palette.MUTED
PAPER = "#ffffff"
GROUND = "#f5f3ee"
LINE = "#d9d5cb"
EDGE = "#868d91"
ACCENT = palette.ACCENT
ACCENT_TINT = "#e1efec"
ALERT = palette.WRONG
ALERT_TINT = "#fbeae5"
CAUTION = palette.PAUSE
CAUTION_TINT = "#fdf3d9"
GLOW = "#e8a317"

TARGET_PX = 44
SCROLL_BAR_PX = 14
BODY_PT = 11
PATIENT_PT = 14

STYLE = f"""
QLabel[role=title] {{ min-height: {TARGET_PX}px; font-size: 19pt; font-weight: bold; }}
QLabel[role=heading] {{ font-size: 13pt; font-weight: bold; }}
QLabel[role=brand] {{ font-size: 15pt; font-weight: bold; color: {ACCENT}; }}
QLabel[role=strong] {{ font-weight: bold; }}
QLabel[role=code] {{ font-size: 17pt; font-weight: bold; padding: 18px; background: {GROUND}; border-radius: 8px; }}
QLabel[role=muted] {{ color: {MUTED}; }}
QLabel[role=small] {{ color: {MUTED}; font-size: 10pt; margin-left: 14px; }}
QLabel[role=patient] {{ font-size: {PATIENT_PT}pt; }}
QLabel[role=reading] {{ font-size: 15pt; }}
QLabel[role=prompt] {{ font-size: 26pt; }}
QLabel[role=figure] {{ font-size: 22pt; font-weight: bold; color: {ACCENT}; }}
QLabel[role=info], QLabel[role=caution], QLabel[role=error] {{ padding: 10px 14px; border-radius: 8px; }}
QLabel[role=info] {{ background: {ACCENT_TINT}; }}
QLabel[role=caution] {{ background: {CAUTION_TINT}; }}
QLabel[role=error] {{ background: {ALERT_TINT}; color: {ALERT}; }}
QFrame[role=card] {{ background: {PAPER}; border: 1px solid {LINE}; border-radius: 10px; }}
QFrame[role=rule] {{ background: {LINE}; }}
QFrame[role=bar] {{ background: {PAPER}; border-bottom: 1px solid {LINE}; }}
QFrame[role=footer] {{ background: {PAPER}; border-top: 1px solid {LINE}; }}

QPushButton {{
    min-height: {TARGET_PX - 2}px; min-width: 16px; padding: 0 14px; outline: none;
    background: {PAPER}; border: 1px solid {EDGE}; border-radius: 8px;
}}
QPushButton:hover, QPushButton:checked {{ background: {ACCENT_TINT}; }}
QPushButton:checked {{ border-color: {ACCENT}; }}
QPushButton[role=quiet] {{ background: transparent; border-color: transparent; color: {ACCENT}; }}
QPushButton[role=quiet]:hover, QPushButton[role=quiet]:checked {{ background: {ACCENT_TINT}; }}
QPushButton[role=tab] {{ background: transparent; border-color: {LINE}; font-weight: bold; color: {MUTED}; }}
QPushButton[role=tab]:checked {{ background: {INK}; border-color: {INK}; color: {PAPER}; }}
QPushButton[role=danger] {{ color: {ALERT}; border-color: {ALERT}; }}
QPushButton[role=primary], QPushButton[role=record], QPushButton[role=stop] {{
    background: {ACCENT}; border-color: {ACCENT}; color: {PAPER}; font-weight: bold;
}}
QPushButton[role=record], QPushButton[role=stop] {{ min-height: 58px; min-width: 150px; font-size: 16pt; }}
QPushButton[wide=true] {{ min-width: 130px; min-height: 58px; }}
QPushButton[role=stop] {{ background: {ALERT}; border-color: {ALERT}; }}
QPushButton:focus, QPushButton[role=quiet]:focus, QPushButton[role=tab]:focus, QPushButton[role=danger]:focus {{
    border: 3px solid {INK}; padding: 0 12px; min-height: {TARGET_PX - 6}px;
}}
QPushButton[role=primary]:focus, QPushButton[role=record]:focus, QPushButton[role=stop]:focus,
QPushButton[role=tab]:checked:focus {{ border-color: {GLOW}; }}
QPushButton[role=record]:focus, QPushButton[role=stop]:focus, QPushButton[wide=true]:focus {{ min-height: 54px; }}
QPushButton:disabled {{ background: {GROUND}; border-color: {LINE}; color: {EDGE}; }}
QPushButton[role=quiet]:disabled {{ background: transparent; border-color: transparent; }}
*[patient=true] QCheckBox, *[patient=true] QComboBox, *[patient=true] QLineEdit,
*[patient=true] QPushButton, *[patient=true] QLabel[role=""], *[patient=true] QLabel[role=muted],
*[patient=true] QLabel[role=info], *[patient=true] QLabel[role=caution], *[patient=true] QLabel[role=error] {{
    font-size: {PATIENT_PT}pt;
}}

QLineEdit, QPlainTextEdit, QAbstractItemView {{ background: {PAPER}; border: 1px solid {EDGE}; border-radius: 6px; }}
QLineEdit {{ min-height: {TARGET_PX - 2}px; padding: 0 8px; }}
QPlainTextEdit {{ padding: 4px; }}
QLineEdit:focus, QPlainTextEdit:focus, QAbstractItemView:focus {{ border: 2px solid {ACCENT}; }}
QLineEdit:focus {{ min-height: {TARGET_PX - 4}px; padding: 0 7px; }}
QComboBox, QAbstractSpinBox {{
    min-height: {TARGET_PX - 2}px; padding: 0 10px; background: {PAPER}; border: 1px solid {EDGE}; border-radius: 6px;
}}
QComboBox:focus, QAbstractSpinBox:focus {{ border: 2px solid {ACCENT}; min-height: {TARGET_PX - 4}px; padding: 0 9px; }}
QComboBox {{ combobox-popup: 0; }}
QComboBox::drop-down {{ border: none; width: 34px; }}
QComboBox QAbstractItemView::item {{ min-height: {TARGET_PX}px; padding: 0 8px; }}
QComboBox QAbstractItemView::item:selected {{ background: {ACCENT}; color: {PAPER}; }}
QAbstractSpinBox {{ max-height: {TARGET_PX - 2}px; }}
QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{ border: none; width: 28px; }}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow {{ image: url("icons:down.svg"); width: 16px; height: 16px; }}
QAbstractSpinBox::up-arrow {{ image: url("icons:up.svg"); width: 16px; height: 16px; }}
QAbstractSpinBox QLineEdit, QAbstractSpinBox QLineEdit:focus {{ border: none; min-height: 0; }}
QCheckBox {{
    min-height: {TARGET_PX - 4}px; spacing: 10px; padding: 0 14px 0 4px; outline: none;
    border: 2px solid transparent; border-radius: 6px;
}}
QCheckBox:focus {{ border-color: {INK}; }}
QCheckBox::indicator {{ width: 20px; height: 20px; background: {PAPER}; border: 2px solid {EDGE}; border-radius: 5px; }}
QCheckBox::indicator:checked {{ background: {ACCENT}; border-color: {ACCENT}; image: url("icons:tick.svg"); }}
QCheckBox::indicator:disabled {{ background: {LINE}; border-color: {LINE}; }}
QTreeView::item {{ height: {TARGET_PX}px; padding: 0 24px 0 6px; border-bottom: 1px solid {GROUND}; }}
QTreeView::item:selected {{ background: {ACCENT_TINT}; color: {INK}; }}
QHeaderView, QHeaderView:focus {{ border: none; background: transparent; }}
QHeaderView::section {{
    background: transparent; color: {MUTED}; border: none; border-bottom: 1px solid {LINE}; padding: 8px;
}}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: {SCROLL_BAR_PX}px; }}
QScrollBar:horizontal {{ height: {SCROLL_BAR_PX}px; }}
QScrollBar::handle {{ background: {EDGE}; border-radius: 4px; margin: 3px; }}
QScrollBar::handle:vertical {{ min-height: {TARGET_PX}px; }}
QScrollBar::handle:horizontal {{ min-width: {TARGET_PX}px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
QProgressBar {{ background: {LINE}; border: none; border-radius: 4px; max-height: 8px; }}
QProgressBar::chunk {{ background: {ACCENT}; border-radius: 4px; }}
"""


def apply_theme(application: QApplication) -> None:
    """The same light look on every system, in the font that is shipped."""
    if application.styleSheet() == STYLE:
        return
    QDir.addSearchPath("icons", str(resources.ROOT / "icons"))
    application.setWindowIcon(QIcon("icons:gaeul.svg"))
    application.setStyle("Fusion")
    application.setFont(QFont(load_fonts(), BODY_PT))
    colours = QPalette(QColor(PAPER), QColor(GROUND))
    role = QPalette.ColorRole
    for name, colour in {
        role.WindowText: INK,
        role.Text: INK,
        role.ButtonText: INK,
        role.Base: PAPER,
        role.PlaceholderText: MUTED,
        role.Highlight: ACCENT,
        role.Accent: ACCENT,
        role.HighlightedText: PAPER,
    }.items():
        colours.setColor(name, QColor(colour))
    for name in (role.WindowText, role.Text, role.ButtonText):
        colours.setColor(QPalette.ColorGroup.Disabled, name, QColor(EDGE))
    application.setPalette(colours)
    application.setStyleSheet(STYLE)
