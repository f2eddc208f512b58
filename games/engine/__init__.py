"""The contracts that a game fulfils, and the pool that runs its searches."""
