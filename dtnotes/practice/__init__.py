"""Practice: checking an answer, and problems that are fair to set."""
