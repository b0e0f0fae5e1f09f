"""A report as JUnit XML, for CI servers."""

import re
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .results import Report, Result

_NOT_XML = re.compile("[^\t\n\x20-\x7e\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")


def junit_xml(report: Report) -> bytes:
    # A server takes a file with no tests for a success.
    """A report as JUnit XML, in UTF-8. A report with no cases has one error, so that a server does not pass it."""
    results = report.results or [Result("no cases", "lab", error="there are no cases to run")]
    root = Element("testsuites", _totals("mobkit lab", results))
    suites: dict[str, list[Result]] = {}
    for result in results:
        suites.setdefault(result.scenario.partition("/")[0], []).append(result)
    for name, members in suites.items():
        SubElement(root, "testsuite", _totals(name, members)).extend(map(_testcase, members))
    indent(root)
    return tostring(root, encoding="utf-8", xml_declaration=True)


def _totals(name: str, results: list[Result]) -> dict[str, str]:
    tags = list(map(_tag, results))
    return {
        "name": _text(name),
        "tests": str(len(results)),
        "failures": str(tags.count("failure")),
        "errors": str(tags.count("error")),
        "skipped": str(tags.count("skipped")),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }


def _tag(result: Result) -> str:
    """A run that says nothing of the mob under test is an error."""
    return {"passed": "", "failed": "failure", "observed": "skipped"}.get(result.outcome, "error")


def _testcase(result: Result) -> Element:
    case = Element("testcase", classname=_text(result.scenario), name=_text(result.case), time=f"{result.seconds:.3f}")
    if (tag := _tag(result)) == "skipped":
        SubElement(case, tag, message="it was observed, and is not graded")
    elif tag:
        details = "\n".join(filter(None, [*map(str, result.failures), result.error, result.rerun]))
        SubElement(case, tag, message=_text(result.reasons[0])).text = _text(details)
    return case


def _text(text: str) -> str:
    """XML cannot hold control characters, even escaped."""
    return _NOT_XML.sub(lambda match: ascii(match[0])[1:-1], text)
