"""Steps that the trials of several labs share."""

from numpy.random import Generator

from evalteach.checker.feedback import Fault
from evalteach.checker.worlds import Evaluation, World, Worlds


def check_width(worlds: Worlds, function: Evaluation, rng: Generator, precise: bool = True) -> None:
    """`worlds.check_interval`, for a trial that has already ruled out the lab's known mistakes.

    The reply is what was measured, and no more. Otherwise the lab would offer any mistake with
    like results, and two functions can have those only because they split the rows alike.
    """
    try:
        worlds.check_interval(function, rng, precise)
    except Fault as found:
        if found.fault is not None:
            raise
        raise Fault(found.seen) from None


def margin_of(world: World) -> float:
    """Half the width of the function's interval."""
    assert world.interval is not None
    low, high = world.interval
    return (high - low) / 2
