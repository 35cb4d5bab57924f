from tests.support.virtual_microphone import virtual_microphone
from tests.support.window import user

__all__ = ["user", "virtual_microphone"]
