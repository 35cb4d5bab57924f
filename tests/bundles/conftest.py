from tests.support.bundles import models

__all__ = ["models"]
