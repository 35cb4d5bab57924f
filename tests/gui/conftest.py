from tests.support.records import quick_keys
from tests.support.virtual_microphone import virtual_microphone
from tests.support.window import user

__all__ = ["quick_keys", "user", "virtual_microphone"]
