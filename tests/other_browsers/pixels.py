"""Reading a board from a screenshot, by the hue at each place where a piece belongs."""

from collections import Counter

MARBLE_HUES = {"R": 357, "G": 148, "B": 209, "Y": 47, "P": 276}
BLOCK_HUES = {"0": 358, "1": 147, "2": 216, "3": 50, "4": 273}


def colour_at(picture, box, hues):
    """The colour that fills a fifth of the box, or "." if none does."""
    x, y, width, height = box
    votes = Counter()
    part = picture.resize((16, 16), box=(x, y, x + width, y + height)).convert("HSV").tobytes()
    for hue, saturation, value in zip(part[::3], part[1::3], part[2::3], strict=True):
        if saturation > 110 and value > 110:
            off = {
                name: abs((hue * 360 / 255 - own + 180) % 360 - 180) for name, own in hues.items()
            }
            votes.update(name for name in hues if off[name] < 18)
    return next((name for name, count in votes.most_common(1) if count > 16 * 16 / 5), ".")


def _boxes(driver, selector):
    return driver.run(
        """return [...document.querySelectorAll(arguments[0])].map((element) => {
            const {x, y, width, height} = element.getBoundingClientRect();
            return [x, y, width, height];
        })""",
        selector,
    )


def _inner(box):
    x, y, width, height = box
    return x + width * 0.2, y + height * 0.2, width * 0.6, height * 0.6


def marbles_in(driver, picture):
    """As the rules write a board, without its slashes."""
    wells = _boxes(driver, "[data-cell]")
    return "".join(colour_at(picture, _inner(well), MARBLE_HUES) for well in wells)


def blocks_in(driver, picture):
    """The field, then each wall's stacks. Places follow from the lanes, not from the blocks."""
    [(x, y, size, _)] = _boxes(driver, ".arena > * > .arena-field")
    cell = size / 10
    field = [(x + n % 10 * cell, y + n // 10 * cell, cell, cell) for n in range(100)]
    stacks = _boxes(driver, ".lane > *")
    return "".join(colour_at(picture, box, BLOCK_HUES) for box in [*field, *stacks])


def expected(state):
    if "board" in state:
        return state["board"].replace("/", "")
    return "".join([state["field"], *state["walls"].values()]).replace("/", "")
