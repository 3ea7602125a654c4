# Fit one tree: Rscript rpart.R RUNS SECONDS TRAIN.csv TEST.csv

library(rpart)
arguments <- commandArgs(trailingOnly = TRUE)
parts <- lapply(arguments[3:4], read.csv, stringsAsFactors = TRUE, na.strings = "")
both <- rbind(parts[[1]], parts[[2]])  # so that they share their factor levels
names(both)[ncol(both)] <- "target"
known <- seq_len(nrow(parts[[1]]))
train <- both[known, ]
test <- both[-known, ]

# The whole tree, as deep as rpart allows, with none of the extras that dtnotes does not work out either.
control <- rpart.control(cp = -1, minsplit = 2, minbucket = 1, maxdepth = 30,
                         xval = 0, maxcompete = 0, maxsurrogate = 0)
times <- c()
while (length(times) < as.integer(arguments[1]) && sum(times) < as.numeric(arguments[2])) {
  spent <- system.time(tree <- rpart(target ~ ., train, control = control, y = FALSE))
  times <- c(times, spent[["user.self"]] + spent[["sys.self"]])
}

score <- if (is.factor(test$target)) {
  mean(predict(tree, test, type = "class") == test$target)
} else {
  1 - sum((test$target - predict(tree, test))^2) / sum((test$target - mean(test$target))^2)
}
cat(min(times), sum(tree$frame$var == "<leaf>"), score, "\n")
