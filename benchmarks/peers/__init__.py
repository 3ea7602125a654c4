"""One small program for each language, which fits a learner in a process of its own."""
