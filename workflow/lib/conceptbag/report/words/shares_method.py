"""How a file's shares were estimated, as a paragraph for a paper."""

from collections.abc import Iterator
from importlib.metadata import version

from conceptbag.evaluate.shares.borrowing import ENOUGH_CHECKED
from conceptbag.evaluate.shares.counting import Shares
from conceptbag.report.words.shares import borrowing_groups
from conceptbag.report.words.wording import counted

_WORKS = {
    "Angelopoulos, Bates": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I. and "
    "Zrnic, T. (2023). Prediction-Powered Inference. Science.",
    "Angelopoulos, Duchi": "Angelopoulos, A. N., Duchi, J. C. and Zrnic, T. (2023). PPI++: "
    "Efficient Prediction-Powered Inference. arXiv:2311.01453.",
    "Fay": "Fay, R. E. and Herriot, R. A. (1979). Estimates of Income for Small Places: An "
    "Application of James-Stein Procedures to Census Data. Journal of the American Statistical "
    "Association.",
    "Holm": "Holm, S. (1979). A Simple Sequentially Rejective Multiple Test Procedure. "
    "Scandinavian Journal of Statistics.",
    "Saerens": "Saerens, M., Latinne, P. and Decaestecker, C. (2002). Adjusting the Outputs of a "
    "Classifier to New a Priori Probabilities: A Simple Procedure. Neural Computation.",
}


def method(shares: Shares) -> tuple[str, list[str]]:
    """The paragraph, and the works that it cites. It is empty if no share was estimated."""
    paragraph = " ".join(_sentences(shares)) if shares.errors or shares.checks else ""
    return paragraph, [work for authors, work in _WORKS.items() if authors in paragraph]


def _sentences(shares: Shares) -> Iterator[str]:
    model, errors, checks = shares.model, shares.errors, shares.checks
    labelled = len(model.origin.text_hashes) if model.origin else 0
    trained = f" that was trained on {counted(labelled, 'labelled text')}" * bool(labelled)
    groups = f", and in each of {len(shares.groups.names):,} groups" * (
        len(shares.groups.names) > 1
    )
    yield (
        f"We estimated the share of {counted(len(shares.classes), 'class', 'classes')} in "
        f"{counted(int(shares.in_file.texts[0]), 'text')}{groups}, with conceptbag "
        f"{version('conceptbag')} and a classifier{trained}."
    )
    if errors:
        yield (
            f"Its probabilities were calibrated on {errors.texts:,} held-out texts, and adjusted "
            "to the new mix of classes by expectation maximisation (Saerens et al., 2002)"
            + ("." if errors.exclusive else ", extended to texts with several labels.")
        )
        yield "Each adjustment was shrunk by empirical Bayes, as far as it could be sampling noise."
    if checks:
        drawn = "stratified by group" if checks.is_stratified else "drawn at random"
        yield (
            f"A sample of {checks.counts.sum() + checks.ungrouped:,} texts, {drawn}, was labelled, "
            "and the shares were corrected by prediction-powered inference (Angelopoulos, Bates et "
            f"al., 2023) with a tuned weight on the predictions (λ = {checks.power:.2f}; "
            "Angelopoulos, Duchi and Zrnic, 2023). This does not assume that the classifier is "
            "accurate on the new texts. The 95% intervals are normal ones, widened for small "
            "samples."
        )
        if errors and len(shares.groups.names) > 1:
            yield (
                "Each group's correction was shrunk towards the pooled one, by at most a standard "
                "error."
            )
        if borrowing_groups(shares):
            yield (
                f"For groups with fewer than {ENOUGH_CHECKED} labelled texts, the intervals treat "
                "the classifier's bias as a random effect (Fay and Herriot, 1979)."
            )
    else:
        yield (
            "This assumes that the texts of each class are like its training texts (label shift). "
            "The 95% intervals invert a likelihood-ratio test, widened for the uncertainty of the "
            "held-out error rates and by a fixed allowance for drift."
        )
    yield "They are for the share in the population that the texts were drawn from, independently."
    if tested := shares.differences.tested:
        shared = (
            "" if checks else ", allowing for the classifier's error being shared between groups,"
        )
        yield (
            f"We tested {counted(tested, 'difference')} between groups or periods{shared} and held "
            "the family-wise error rate at 5% (Holm, 1979)."
        )
