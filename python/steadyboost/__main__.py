"""Makes ``python -m steadyboost`` the same as the ``steadyboost`` command."""

import sys

from .cli import main

sys.exit(main())
