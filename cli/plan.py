"""`itsc plan`: the size and cost of a study, a programme, pools, a screening funnel or a trial."""

import itsc
from itsc.cli.answers import ON_SCREEN, Display, groups, tenths
from itsc.cli.arguments import Arguments, sharing_arguments
from itsc.cli.output import Format, Output


@sharing_arguments(itsc.plan_study)
def study(arguments: Arguments, *, format: Format = None, output: Output = None) -> None:
    answer = itsc.plan_study(**arguments)
    Display(format=format, output=output).show(answer, answer.table.drop("^specificity.*$"))


@sharing_arguments(itsc.plan_cost)
def cost(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.plan_cost(**arguments)
    table = answer.table
    rows = table.filter(tenths(table) | table["threshold"].eq_missing(arguments["threshold"]))
    figures = (
        "^cases_found$|^cases_missed.*$",
        "^(cartridges|instruments|total_cost|cost_per_case)$",
    )
    display.show(answer, rows.select(*groups(arguments), "threshold", *figures))


@sharing_arguments(itsc.plan_pooling)
def pooling(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.plan_pooling(**arguments)
    figures = "cartridges", "cost", "cases_untested", "cases_lost", "sensitivity"
    display.show(answer, answer.table.select("policy", "rule_out", "single_from", *figures))


@sharing_arguments(itsc.plan_screening)
def screening(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.plan_screening(**arguments)
    rows = answer.table
    if arguments["rule_out"] is None and arguments["rule_in"] is None:
        everyone = rows["policy"] == "test_everyone"
        rows = rows.filter(tenths(rows, "rule_out") | tenths(rows, "rule_in") | everyone)
    display.show(answer, rows.drop("ruled_out", "ruled_in"))


@sharing_arguments(itsc.plan_trial)
def trial(arguments: Arguments, *, display: Display = ON_SCREEN) -> None:
    answer = itsc.plan_trial(**arguments)
    hidden = "best", "ppv", "npv", "geometric_mean", "standardised_effect"
    display.show(answer, answer.table.filter("best").drop(hidden))
