"""Building the Chinese notebooks from the English ones. docs/translating.md describes the files."""
