"""Rating tables that reproduce a model, with their files, SQL, plots and report."""

from .tariff import Tariff

__all__ = ["Tariff"]

# Pickles record a class by its module, so that name has to outlast the files here.
Tariff.__module__ = __name__
