"""Makes the archives for a released store format, from synthetic data. Run it with that release:

    python tests/sql/released/make.py tests/sql/released/format-N.zip
    python tests/sql/released/make.py tests/sql/released/saved-again-N.zip

It uses the command line alone, so it works with any release.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

TABLES = ("indicators", "summary", "recommendations", "alerts", "intake", "problems", "thresholds")
SETTINGS = """name = "Synthetic"
subgroups = ["sex", "site"]
[goal]
sensitivity = 0.9
[[cad]]
product = "CAD4TB"
version = "7"
scale = 100
threshold = 70
[alerts]
to = ["${ITSC_TEST_URL}"]
"""
INBOX = Path("programme/inbox")


def itsc(*words):
    done = subprocess.run([sys.executable, "-m", "itsc.cli", *words], capture_output=True)
    assert done.returncode in (0, 3), done.stderr


def write_month(number, threshold, people=500):
    rng = random.Random(number)
    day = f"2025-{number:02}-10"
    screenings = ["person_id,screened_on,site,sex,score,referral", f"slip{number},never,A,F,5,"]
    results = ["person_id,tested_on,result", f"stray{number},{day},Negative"]
    for person in range(people):
        ill = rng.random() < 0.2
        score = round(100 * (rng.betavariate(5, 2) if ill else rng.betavariate(2, 4)))
        referral = "audit" if score < threshold and rng.random() < 0.3 else ""
        site, sex = rng.choice("AB"), rng.choice("MF")
        screenings.append(f"{number}-{person},{day},{site},{sex},{score},{referral}")
        if score >= threshold or referral:
            results.append(
                f"{number}-{person},{day},{'ERROR' if rng.random() < 0.15 else int(ill)}"
            )
    for kind, lines in ("cad", screenings), ("xpert", results):
        (INBOX / f"{kind}_{number}.csv").write_text("\n".join(lines) + "\n")


def make():
    INBOX.mkdir(parents=True)
    Path("programme/programme.toml").write_text(SETTINGS)
    for number in 1, 2, 3:
        write_month(number, 70)
    (INBOX / "wrong.csv").write_text("person_id,screened_on,score\nW1,2025-03-01,99\n")
    (INBOX / "unknown.csv").write_text("a,b\n1,2\n")
    itsc("run", "programme", "--as-of", "2025-04-01")
    itsc("apply", "programme", "--threshold", "50", "--from", "2025-04-02")
    itsc("withdraw", "programme", "wrong.csv")
    for path in INBOX.glob("*_[12].csv"):
        path.unlink()
    write_month(4, 50)
    itsc("check", "programme", "--as-of", "2025-05-01", "--output", "checks.json")
    for table in TABLES:
        itsc("export", "programme", table, "--output", f"{table}.json")
    itsc("backup", "programme", "backup.zip")
    shutil.move("programme/reports/alerts", "alerts")
    shutil.rmtree("programme/reports")


def make_saved_again():
    """300 people, of whom 30 have TB, in three files that were each saved more than once."""
    INBOX.mkdir(parents=True)
    Path("programme/programme.toml").write_text(SETTINGS.partition("[alerts]")[0])
    header = "person_id,screened_on,result,score"
    rows = [
        f"P{n},2025-{n // 50 + 1:02}-{n % 50 // 2 + 1:02},{int(n % 10 == 0)},{70 + n * 7 % 30}"
        for n in range(300)
    ]
    mistyped = [f"X{row}" for row in rows[:10]] + [r.replace("2025", "2024") for r in rows[10:20]]
    saves = {
        "edited.csv": [mistyped + rows[20:100], [*rows[:60], rows[60][:-1]], rows[:100]],
        "overwritten.csv": [rows[100:150], rows[150:200]],
        "rolling.csv": [rows[200:260], rows[220:280], rows[240:]],
    }
    for turn in range(3):
        for name, each in saves.items():
            (INBOX / name).write_text("\n".join([header, *each[min(turn, len(each) - 1)]]) + "\n")
        itsc("run", "programme", "--as-of", "2025-07-01")
    itsc("export", "programme", "summary", "--output", "summary.json")
    shutil.rmtree("programme/reports")
    for path in INBOX.iterdir():
        path.unlink()


if __name__ == "__main__":
    archive = Path(sys.argv[1]).resolve()
    with TemporaryDirectory() as scratch:
        os.chdir(scratch)
        make() if archive.stem.startswith("format") else make_saved_again()
        os.chdir(archive.parent)
        shutil.make_archive(archive.stem, "zip", scratch)
