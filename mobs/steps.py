"""These names have moved."""

from .sequences import SEQUENCE as SEQUENCE
from .sequences import SequenceKeys as SequenceKeys
from .sequences import StepKeys as StepKeys
