"""`itsc plan audit`: whom to test below the threshold."""

from typing import TYPE_CHECKING

from itsc.cli.arguments import Folder, Product, Version
from itsc.cli.output import Format, Output, emit

if TYPE_CHECKING:
    import polars as pl

AT_THE_VAN = """\
Keep a tally for each band of the people who would not otherwise be tested. Test the one whom the
tally picks, however well they look, and write "audit" in their referral column."""


def audit(
    folder: Folder,
    /,
    *,
    budget: int | None = None,
    precision: float | None = None,
    months: int | None = None,
    product: Product = None,
    version: Version = None,
    format: Format = None,
    output: Output = None,
) -> None:
    """Plan the random tests below the threshold that show how many cases it misses.

    Parameters
    ----------
    budget
        Cartridges a month for the audit.
    precision
        How closely to measure sensitivity: 0.03 is 3 points either way.
    months
        How long the audit may take. With --precision alone: 6.
    """
    from itsc._audit import plan_audit

    table = plan_audit(
        folder, budget=budget, precision=precision, months=months, product=product, version=version
    )
    emit(table, format, output, readable=lambda: _sheet(table))


def _sheet(plan: "pl.DataFrame") -> str:
    from itsc.stats.wording import about, duration

    bands = plan.select("instruction", "tests_per_month").rows()
    months, tests, precision = plan.select("months", "total_tests", "precision").row(0)
    outcome = "There are too few confirmed cases yet to warn how precise it will be."
    if precision is not None:
        outcome = (
            f"By itself that measures sensitivity to about {precision * 100:.1f} points either way."
        )
    return "\n\n".join(
        [
            "\n".join(f"{line} (about {about(monthly)} a month)" for line, monthly in bands),
            f"About {about(tests)} tests over {duration(months)}. {outcome}",
            AT_THE_VAN,
        ]
    )
