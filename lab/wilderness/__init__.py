"""Long pursuits over generated land, graded minute by minute."""

from .pursuit import Pursuit
from .scenario import Outing, is_outing, load_outing

__all__ = ["Outing", "Pursuit", "is_outing", "load_outing"]
