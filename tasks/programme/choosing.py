"""From what a user typed to the version, site or subgroup level that they mean."""

from difflib import get_close_matches

from itsc.schemas.errors import UsageError
from itsc.tasks.context import Programme
from itsc.tasks.ingest.profiles import key_of, load_profiles
from itsc.tasks.link.versions import versions_seen


def choose_version(
    programme: Programme, product: str | None, version: str | None
) -> tuple[str, str]:
    seen = versions_seen(programme)
    in_use = set(seen.filter("in_use").select("product", "version").iter_rows())
    known = {(cad.product, cad.version) for cad in programme.settings.cad}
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
    raise UsageError("programme.which_version", versions=sorted(" ".join(each) for each in known))


def choose_level(programme: Programme, subgroup: str, typed: str) -> str:
    if subgroup not in ("site", *programme.settings.subgroups):
        raise UsageError("programme.no_such_subgroup", subgroup=subgroup)
    levels = (
        [site for cad in programme.settings.cad for site in cad.sites] if subgroup == "site" else []
    )
    levels += load_profiles(programme.store, [subgroup])[f"by:{subgroup}"].unique().to_list()
    spellings = {key_of(level): level for level in levels}
    if key_of(typed) in spellings:
        return spellings[key_of(typed)]
    near = get_close_matches(key_of(typed), spellings, n=1)
    code = "programme.misspelt_level" if near else "programme.no_such_level"
    raise UsageError(code, level=typed, subgroup=subgroup, near=[spellings[key] for key in near])
