"""The national report, and the page that each region is sent."""

from itsc.reports.html import laid_out
from itsc.reports.views.country import CountryResults, RegionResults
from itsc.reports.views.national import national_headlines, national_sections, national_stamp
from itsc.reports.views.regional import regional_headlines
from itsc.schemas.languages import speaking
from itsc.text.catalogue import say


def national_page(results: CountryResults) -> str:
    about = results.name, national_stamp(results), national_headlines(results)
    return laid_out(*about, national_sections(results), charts=True)


def regional_page(region: RegionResults, results: CountryResults) -> str:
    """In the region's own language, and with no other region's name or figures."""
    with speaking(region.language):
        stamp = [say("national.from", team=results.name), say("headline.as_of", day=results.as_of)]
        if region.latest_month:
            stamp.append(say("national.up_to", month=region.latest_month))
        notes = [say("national.own_report_may_differ")]
        return laid_out(region.name, stamp, regional_headlines(region), notes=notes)
