"""All of Blocks: its rules, solver, starts, words and lesson."""
