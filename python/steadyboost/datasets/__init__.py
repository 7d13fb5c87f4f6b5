"""Real data: small sets from an installed package, larger ones from OpenML, and folders."""

from ..extras import needs_extra

with needs_extra("Loading data"):
    from .folders import DataError, read_folder
    from .openml import DownloadError, french_motor, from_openml
    from .packaged import examples
    from .tasks import POWERS, Task

__all__ = [
    "POWERS",
    "DataError",
    "DownloadError",
    "Task",
    "examples",
    "french_motor",
    "from_openml",
    "read_folder",
]
