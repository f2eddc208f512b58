"""The two usual kinds of picker: of levels, and of a number."""
