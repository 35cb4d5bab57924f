"""The window's language, which Qt's default locale holds."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from clinic.wording import explain, say
from inference.errors import GaeulError
from inference.result import Language

OWN_NAMES = {Language.KO: "한국어", Language.EN: "English"}


def language() -> Language:
    return Language.KO if QLocale().language() == QLocale.Language.Korean else Language.EN


def set_language(chosen: Language | None) -> None:
    """None follows the system. Pages that are already built keep their words."""
    QLocale.setDefault(QLocale(chosen.value) if chosen else QLocale.system())
    application = QCoreApplication.instance()
    assert application is not None
    translator = application.findChild(QTranslator) or QTranslator(application)
    application.removeTranslator(translator)
    if translator.load(f"qtbase_{language()}", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)):
        application.installTranslator(translator)


def tr(key: str, /, **values: object) -> str:
    return say(language(), key, **values)


def sentence_for(error: Exception) -> str:
    """Of an unforeseen error only the kind is shown, since its text may quote a patient."""
    if isinstance(error, GaeulError):
        return explain(language(), error)
    return tr("window.unexpected", kind=type(error).__name__)
