"""The auditor: it watches a run, and lists what a player would call silly."""

from .auditor import Auditor
from .incidents import Incident
from .runs import Audit, audit

__all__ = ["Audit", "Auditor", "Incident", "audit"]
