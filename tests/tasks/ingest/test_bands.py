from programmes import CAD, GOAL, SCREENINGS

from itsc.tasks.context import open_programme
from itsc.tasks.count.cascade import cascade


def test_new_age_bands_reach_the_files_that_have_left_the_inbox(programme):
    for name in "ab":
        rows = (f"{name}{age},2025-03-02,50,{age}" for age in (20, 30, 50))
        programme.save(f"{name}.csv", f"{SCREENINGS},age", *rows)
    programme.save("own.csv", f"{SCREENINGS},age,age_band", "c,2025-03-02,50,70,Elderly")
    programme.name_every_group()
    programme.load()
    for name in ("a.csv", "own.csv"):
        (programme.folder / "inbox" / name).unlink()
    programme.configure(f"age_bands = [15, 45]\n{GOAL}{CAD}")
    programme.name_every_group()
    with open_programme(programme.load().folder) as opened:
        bands = dict(cascade(opened)["age_band", "screened"].rows())
    assert bands == {"15-44": 4, "45+": 2, "Elderly": 1}
