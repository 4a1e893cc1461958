"""Apply the fix-its of a run to the text that it has checked."""

from collections import Counter

from analysis import Finding, Outcome


def with_fixes(text: str, outcome: Outcome, wanted: set[Finding]) -> str:
    """`text` has one character for each byte of the source. Fixes in headers are left out."""
    places = {(finding.property, finding.line) for finding in wanted}
    fixes = {
        tuple((part["offset"], part["insert"]) for part in violation["fix"])
        for result in outcome.results
        for violation in result["violations"]
        if "fix" in violation
        and (result["property"], violation["line"]) in places
        and outcome.path(violation["file"]) == outcome.source.file
    }
    for offset, insertion in sorted((part for fix in fixes for part in fix), reverse=True):
        text = text[:offset] + insertion + text[offset:]
    return text


def kinds_of(outcome: Outcome) -> Counter[tuple[str, str]]:
    """The warnings without their lines, which a fix moves."""
    return Counter((finding.property, finding.message) for finding in outcome.findings())
