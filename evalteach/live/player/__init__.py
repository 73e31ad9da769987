"""From frames to the screen: one script, fed by a kernel (`widget`) or by a grid (`page`)."""

from importlib.resources import files

CSS = files(__name__).joinpath("player.css").read_text(encoding="utf-8")


def script(*feed: str) -> str:
    """The player with one of its feeds, "kernel" or "grid", as a single ES module."""
    names = ("player", "picture", "typing", "guess", *feed)
    parts = (files(__name__).joinpath(f"{name}.js") for name in names)
    return "\n".join(part.read_text(encoding="utf-8") for part in parts)
