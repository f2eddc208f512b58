"""This process's figures, for Prometheus."""

from prometheus_client import Counter, Gauge, Histogram

SOCKETS = Gauge("threefall_sockets", "Open sockets on rounds.")
MOVES = Counter("threefall_moves", "Moves, undos and ends committed.")
REFUSALS = Counter("threefall_refusals", "Requests refused on a socket.", ["code"])
COMMIT_SECONDS = Histogram(
    "threefall_commit_seconds",
    "Time to commit one batch of moves.",
    buckets=(0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5),
)
