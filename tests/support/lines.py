"""A worker process imports this, so it must need no models."""


def greedy_line(engine, coach, setup, seed, most):
    """In place of the coach's line, which takes seconds. It takes points wherever it can."""
    position, line = engine.start(setup, seed), []
    while len(line) < most and (legal := engine.view(position)["legal"]):
        line.append(max(legal, key=lambda move: engine.play(position, move).points))
        position = engine.play(position, line[-1]).position
    return line
