"""From what a user typed to the version, site or subgroup level that they mean."""

from difflib import get_close_matches

from itsc.schemas.errors import UsageError
from itsc.tasks.context import Run
from itsc.tasks.ingest.profiles import key_of, load_profiles
from itsc.tasks.link.versions import versions_seen


def choose_version(run: Run, product: str | None, version: str | None) -> tuple[str, str]:
    seen = versions_seen(run)
    in_use = set(seen.filter("in_use").select("product", "version").iter_rows())
    known = {(cad.product, cad.version) for cad in run.settings.cad}
    known |= set(seen.select("product", "version").iter_rows())
    fitting = {
        each
        for each in known
        if key_of(product or each[0]) == key_of(each[0])
        and key_of(version or each[1]) == key_of(each[1])
    }
    for candidates in fitting, fitting & in_use:
        if len(candidates) == 1:
            return candidates.pop()
    names = ", ".join(sorted(" ".join(each) for each in known))
    raise UsageError(f"Name one CAD version with --product and --version. There are: {names}.")


def choose_level(run: Run, subgroup: str, typed: str) -> str:
    if subgroup not in ("site", *run.settings.subgroups):
        raise UsageError(f'"{subgroup}" is not among the subgroups in programme.toml.')
    levels = [site for cad in run.settings.cad for site in cad.sites] if subgroup == "site" else []
    levels += load_profiles(run.store, [subgroup])[f"by:{subgroup}"].unique().to_list()
    spellings = {key_of(level): level for level in levels}
    if key_of(typed) in spellings:
        return spellings[key_of(typed)]
    near = get_close_matches(key_of(typed), spellings, n=1)
    hint = f'Did you mean "{spellings[near[0]]}"?' if near else "Load its screenings first."
    raise UsageError(f'No screening has "{typed}" as its {subgroup}. {hint}')
