"""The classes that fail behind a total, in words for the terminal and the pages alike."""

from collections.abc import Iterator, Mapping, Sequence

from conceptbag.evaluate.errors.failed_classes import FailedClass
from conceptbag.report.wording import counted, first_few, some


def failure_lines(failed: Sequence[FailedClass], names: Mapping[str, str]) -> Iterator[str]:
    """To follow the total. Nothing if no class fails."""
    if failed:
        yield f"But it {failure_clause(failed, names)}."


def failure_clause(failed: Sequence[FailedClass], names: Mapping[str, str]) -> str:
    """What follows "it"."""
    lost, rare = [], []
    for label, documents, found, by_rival in failed:
        start = f"{some([names.get(label, label)])} (found {found:,} of {documents:,}"
        if by_rival is None:
            rare.append(f"{start})")
        else:
            lost.append(f"{start}, against {by_rival:,})")
    never = not any(each.found for each in failed if each.found_by_rival is None)
    clauses = (
        ("loses {} that its rival finds", lost),
        ("never finds {}" if never else "hardly ever finds {}", rare),
    )
    return ", and it ".join(
        f"{verb.format(counted(len(own), 'class', 'classes'))}: {first_few(own)}"
        for verb, own in clauses
        if own
    )
