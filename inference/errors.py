"""The one exception that users see."""


class GaeulError(Exception):
    """Something the user can mend. The edge turns ``code`` and ``details`` into the sentence ``error.<code>``."""

    def __init__(self, code: str, **details: object) -> None:
        super().__init__(code)
        self.code = code
        self.details = details
