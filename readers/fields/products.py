"""Which CAD product and version a score comes from, and so which scale it is on."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import polars as pl

from itsc.readers.fields.cells import Cells, for_each_cell
from itsc.schemas.rows import FIRST_DAY, LAST_DAY, UNREADABLE
from itsc.schemas.settings import Cad
from itsc.schemas.vocabulary import MISSING, fold, level_key, name_key

_BETWEEN = "\x1f"
_VERSION = r"\d{1,4}(?:[.,_]\d{1,6}){0,3}[a-z]?"


@dataclass(frozen=True)
class CadName:
    product: str | None = None
    version: str | None = None


def named_in(text: str, products: Iterable[str]) -> CadName | None:
    """The product and any version in text such as `CAD4TB6`, `qXR v3` or `cad4tb_7_score`."""
    key, folded = name_key(text), fold(text[:200])
    for product in sorted((p for p in products if name_key(p) in key), key=len, reverse=True):
        letters = r"[\W_]*".join(map(re.escape, name_key(product)))
        pattern = rf"(?:score[\W_]*)?{letters}[\W_]*(?:(?:v|version)[\W_]*)?({_VERSION})?"
        if found := re.fullmatch(rf"{pattern}[\W_]*(?:score[\W_]*)?", folded):
            return CadName(product, found[1])
    return None


def _version_key(version: str) -> str:
    bare = re.sub(r"^v(?:ersion)?[. ]*(?=\d)", "", fold(version))
    return re.sub(r"(?:\.0+)+$", "", re.sub("[,_]", ".", bare)[:200])


def products_and_versions(cells: Cells, header: CadName, cads: Sequence[Cad]) -> pl.DataFrame:
    """Each row's product and version as declared. Either may be UNREADABLE."""
    product, version = cells["product"], cells["version"]
    # Most files are of one version throughout.
    if all(each.eq_missing(each.first()).all() for each in (product, version)):
        given, distinct = product, product.head(1)
        pairs = list(zip(distinct, version.head(1), strict=True))
    else:
        given = product.fill_null("") + _BETWEEN + version.fill_null("")
        distinct = given.unique()
        pairs = [pair.split(_BETWEEN, 1) for pair in distinct]
    read = [_declared(header, named, numbered, cads) for named, numbered in pairs]
    named = pl.DataFrame(map(vars, read), {"product": pl.String, "version": pl.String})
    return pl.DataFrame({each.name: for_each_cell(given, distinct, each) for each in named})


def _declared(
    header: CadName, product: str | None, version: str | None, cads: Sequence[Cad]
) -> CadName:
    product, version = header.product or _said(product), header.version or _said(version)
    products = {cad.product for cad in cads}
    if product:
        if not (named := named_in(product, products)):
            return CadName(product=UNREADABLE)
        product, version = named.product, version or named.version
    if not version:
        return CadName(product)
    if (named := named_in(version, [product] if product else products)) and named.version:
        product, version = named.product, named.version
    key = _version_key(version)
    matches = {
        CadName(cad.product, cad.version)
        for cad in cads
        if _version_key(cad.version) == key and product in (None, cad.product)
    }
    if matches:
        return (
            matches.pop()
            if len(matches) == 1
            else CadName(None, min(str(m.version) for m in matches))
        )
    # A version is shown in alerts, so it must not be any text that strayed into the column.
    if not re.fullmatch(_VERSION, key):
        return CadName(version=UNREADABLE)
    return CadName(product or (products.pop() if len(products) == 1 else None), key)


def _said(cell: str | None) -> str | None:
    return None if fold(cell or "") in MISSING else cell


def scales_of(rows: pl.DataFrame, cads: Sequence[Cad]) -> pl.DataFrame:
    """The `scale` of the [[cad]] that fits each row best: by name, then by date and site.

    A row that none fits, as when its date is mistyped, is not `is_sure`.
    """
    if len({cad.scale for cad in cads}) == 1:
        return pl.repeat(cads[0].scale, rows.height, dtype=pl.Int32, eager=True).to_frame("scale")
    by_version, by_span, by_product = [], [], []
    # The larger scale first: where nothing decides, no score is lost.
    for cad in sorted(cads, key=lambda cad: -cad.scale):
        scale = pl.lit(cad.scale, pl.Int32)
        is_product = pl.col("product").fill_null(cad.product) == cad.product
        in_span = pl.col("screened_on").is_between(cad.start, cad.end)
        if cad.sites:
            sites = level_key(pl.lit(pl.Series(cad.sites))).implode()
            in_span &= level_key(pl.col("site")).is_in(sites)
        by_version.append(pl.when(is_product, pl.col("version") == cad.version).then(scale))
        by_span.append(pl.when(is_product, in_span).then(scale))
        by_product.append(pl.when(is_product).then(scale))
    is_dated = pl.col("screened_on").is_between(FIRST_DAY, LAST_DAY)
    fits = pl.coalesce(*by_version, *by_span).is_not_null() & is_dated
    return rows.select(
        scale=pl.coalesce(*by_version, *by_span, *by_product),
        is_sure=fits.fill_null(False) | pl.col("product").is_not_null(),
    )
