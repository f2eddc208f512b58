"""All of Marbles: its rules, solver, levels, starts, words and lesson."""
