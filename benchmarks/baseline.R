# The same job in R, with data.table and pROC: a curve and DeLong limits for each group.
suppressMessages({library(data.table); library(pROC)})

everyone <- fread(commandArgs(trailingOnly = TRUE)[1])
describe <- function(part) {
  curve <- roc(part$xpert, part$score, levels = c(0, 1), direction = "<")
  cat(ci.auc(curve, method = "delong"), "\n")
}
describe(everyone)
for (column in c("sex", "age_band", "prior_tb", "site")) {
  for (part in split(everyone, by = column)) describe(part)
}
