"""A crontab that keeps its table in a file beside it."""

CRONTAB = """#!/bin/sh
table="$0.table"
if [ -e "$0.broken" ]; then echo "cannot read" >&2; exit 1; fi
if [ "$1" = - ]; then exec /bin/cat >"$table"; fi
if [ -e "$table" ]; then exec /bin/cat "$table"; fi
echo "no crontab for you" >&2; exit 1
"""


def stand_in_for_crontab(folder):
    (folder / "crontab").write_text(CRONTAB)
    (folder / "crontab").chmod(0o700)
