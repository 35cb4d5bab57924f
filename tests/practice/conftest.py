from tests.support.records import quick_keys, store  # noqa: F401
