"""The `publish_national` step."""

from pathlib import Path

from itsc.reports.delimited import as_csv
from itsc.reports.national import national_page, regional_page
from itsc.reports.views.country import CountryResults, national_table
from itsc.tasks.context import Workplace, digest_of
from itsc.tasks.files import file_word, write_outputs
from itsc.tasks.retention import keep_only

REPORT, TABLE, ADVICE = "national.html", "national.csv", "regions"


def publish_national(country: Workplace, results: CountryResults) -> list[Path]:
    """Write the report, the table, and a page of advice for each region."""
    folder = country.folder / "reports"
    files = {
        folder / REPORT: national_page(results),
        folder / TABLE: as_csv(national_table(results)),
    }
    stems: set[str] = set()
    for region in results.regions:
        stem = file_word(region.name)
        stem += f"-{digest_of(region.name)[:6]}" * (stem.casefold() in stems)
        stems.add(stem.casefold())
        files[folder / ADVICE / f"advice-{stem}.html"] = regional_page(region, results)
    written = write_outputs(files)
    # Old advice under a region's former name must not be forwarded.
    keep_only(country, folder / ADVICE, [path for path in written if path.parent != folder])
    return written
