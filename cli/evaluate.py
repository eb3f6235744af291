"""`itsc evaluate`: how good a score, a threshold or the reference test is."""

from pathlib import Path

import itsc
from itsc.cli.answers import NO_SOURCE, ON_SCREEN, By, Data, Display, Prevalence, Source, tenths
from itsc.cli.arguments import Product, Version


def threshold(
    data: Data,
    /,
    *,
    sensitivity: float = 0.9,
    prevalence: Prevalence = None,
    case_control: bool = False,
    by: By = (),
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Pick a threshold from a fully tested study, and warn how it will do in new people.

    Parameters
    ----------
    sensitivity
        The goal.
    case_control
        People were chosen by whether they had TB, so the sample's prevalence means nothing.
    """
    answer = itsc.evaluate_threshold(
        data,
        sensitivity=sensitivity,
        prevalence=prevalence,
        case_control=case_control,
        by=by,
        **vars(source),
    )
    display.show(
        answer,
        lambda: answer.table.select(
            *["subgroup", "level"] * bool(by),
            "confirmed",
            "^(assured_)?threshold$|^sensitivity.*$",
            "^(specificity|nnt|tests_saved)$",
        ),
    )


def risk(
    data: Data,
    /,
    *,
    prevalence: Prevalence = None,
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Show whether the score can rule TB out, or in: risk, PPV and 1 - NPV by percentile."""
    answer = itsc.evaluate_risk(data, prevalence=prevalence, **vars(source))
    smooth = answer.table.filter(method="smooth").drop("method", "^perfect_.*$")
    display.show(answer, lambda: smooth.gather_every(len(smooth) // 15 + 1))


def missed(
    data: Data, /, *, at: float, by: By, source: Source = NO_SOURCE, display: Display = ON_SCREEN
) -> None:
    """Show whether the people with TB who are found differ from those who are missed.

    Parameters
    ----------
    at
        The threshold to examine.
    """
    answer = itsc.evaluate_missed(data, at=at, by=by, **vars(source))
    display.show(answer, lambda: answer.table.drop("threshold", "basis", "share_of_cases"))


def psi(
    data: Path | None = None,
    /,
    *,
    prevalence: Prevalence = None,
    sensitivity: tuple[float, ...] = (),
    specificity: tuple[float, ...] = (),
    source: Source = NO_SOURCE,
    display: Display = ON_SCREEN,
) -> None:
    """Give the predictive summary index, PPV + NPV - 1, with its comparators and contours.

    Parameters
    ----------
    data
        A file or a programme's folder, for the index at each threshold.
    sensitivity
        Without data: a sensitivity to try. Repeat for more.
    specificity
        Without data: a specificity to try. Repeat for more.
    """
    answer = itsc.evaluate_psi(
        data,
        prevalence=prevalence,
        sensitivity=sensitivity,
        specificity=specificity,
        **vars(source),
    )
    if data is None:
        display.show(answer)
    else:
        display.show(answer, lambda: answer.table.filter(tenths(answer.table)))


def bias(
    *,
    sensitivity: float,
    specificity: float,
    prevalence: tuple[float, ...],
    xpert_specificity: tuple[float, ...],
    covariance: float = 0,
    display: Display = ON_SCREEN,
) -> None:
    """Show how false Xpert positives would distort a study that cultures the Xpert-negative.

    Parameters
    ----------
    sensitivity
        CAD's true sensitivity.
    specificity
        CAD's true specificity.
    prevalence
        The share with TB. Repeat for more.
    xpert_specificity
        Xpert's specificity. Repeat for more.
    covariance
        Of CAD's and Xpert's errors, among people without TB.
    """
    answer = itsc.evaluate_bias(
        sensitivity=sensitivity,
        specificity=specificity,
        prevalence=prevalence,
        xpert_specificity=xpert_specificity,
        covariance=covariance,
    )
    display.show(answer, lambda: answer.table.drop("sensitivity", "specificity", "covariance"))


def reference(
    folder: Path | None = None,
    /,
    *,
    xpert_specificity: float,
    sd: float,
    counts: tuple[int, int, int, int] | None = None,
    product: Product = None,
    version: Version = None,
    display: Display = ON_SCREEN,
) -> None:
    """Adjust CAD's accuracy for false Xpert positives, where the Xpert-negative got culture.

    Parameters
    ----------
    folder
        A programme whose results include culture.
    xpert_specificity
        The mean of the prior on Xpert's specificity.
    sd
        The prior's standard deviation.
    counts
        Instead of a folder, TP FN FP TN, where TB means detected by Xpert or by culture.
    """
    answer = itsc.evaluate_reference(
        folder,
        xpert_specificity=xpert_specificity,
        sd=sd,
        counts=counts,
        product=product,
        version=version,
    )
    display.show(answer)
