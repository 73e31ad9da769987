"""Run a notebook, and keep what a reader needs of it and nothing that varies between runs."""

import asyncio
import atexit
import base64
import io
import subprocess
from collections.abc import Callable
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from pathlib import Path
from threading import Event

from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError
from nbconvert.filters import strip_ansi
from nbconvert.preprocessors import CoalesceStreamsPreprocessor
from nbformat import NotebookNode
from PIL import Image

from evalteach.course import CourseError, files, servers
from evalteach.course.reopening import GUESSES, WIDGET_VIEW
from evalteach.live.render.picture import with_palette

LONGEST_CELL = 600  # seconds
PYTHON = {
    "kernelspec": {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"},
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_VOLATILE = ("execution", "collapsed", "scrolled", "trusted")


def execute(
    notebook: NotebookNode,
    path: Path,
    stop: Event | None = None,
    incomplete: bool = False,
    number: Callable[[int], int] = lambda place: place + 1,
) -> None:
    """Run every cell in a new kernel beside `path`, and put the outputs in the notebook.

    Ctrl-C ends the kernel, and so does setting `stop`. An `incomplete` notebook has lost code that
    other cells may need, so there a cell that fails does not end the run.
    `number` gives the number by which a fault names the cell at a place.
    """
    begun = [0]
    # In the main thread, nbclient would take Ctrl-C for itself and answer with a traceback.
    with servers.own_kernel() as data, ThreadPoolExecutor(1) as thread:
        specs = KernelSpecManager(kernel_dirs=[str(data / "kernels")])
        manager = AsyncKernelManager(kernel_name="python3", kernel_spec_manager=specs)
        client = NotebookClient(
            notebook,
            km=manager,
            resources={"metadata": {"path": str(path.parent)}},
            allow_errors=incomplete,
            timeout=LONGEST_CELL,
            startup_timeout=180,
            record_timing=False,
            on_cell_execute=lambda cell, cell_index: begun.append(cell_index),
        )
        job = thread.submit(client.execute, cleanup_kc=True, stderr=subprocess.DEVNULL)
        try:
            while wait([job], 0.25).not_done:
                if stop and stop.is_set():
                    raise CancelledError
        finally:
            while wait([job], 0.1).not_done:
                if manager.provisioner:
                    asyncio.run(manager.provisioner.kill())
            # Left behind if the kernel was still starting, and it would end in a traceback.
            atexit.unregister(client._cleanup_kernel)
    failed = f"{path.name} did not run, at cell {number(begun[-1])}"
    try:
        job.result()
    except CellExecutionError as error:
        raise CourseError(
            f"{failed}. {strip_ansi(str(error)).strip()}\n"
            "If the cell is meant to fail, give it the tag raises-exception."
        ) from error
    except CellTimeoutError as error:
        raise CourseError(f"{failed}: it took over {LONGEST_CELL} s.") from error
    except RuntimeError as error:
        raise CourseError(f"{failed}: its kernel died.") from error
    tidy(notebook)


def shown(cell: NotebookNode, kind: str) -> str | None:
    """What an output of the cell says of itself under `kind`, such as the title of its "demo"."""
    for output in cell.get("outputs", []):
        about = output.get("metadata", {}).get("evalteach", {})
        if kind in about and not files.verdict(output):  # which names an exercise and a demo too
            return str(about[kind])
    return None


def tidy(notebook: NotebookNode) -> None:
    join_prints = CoalesceStreamsPreprocessor().preprocess_cell
    notebook.metadata.pop("widgets", None)
    notebook.metadata.pop(GUESSES, None)
    notebook.metadata.update(PYTHON)
    for cell in notebook.cells:
        for key in _VOLATILE:
            cell.metadata.pop(key, None)
        if cell.cell_type != "code":
            continue
        # A slow check leaves an empty output where it showed its progress.
        cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
        join_prints(cell, {}, 0)
        for output in cell.outputs:
            if files.verdict(output):
                del output.metadata["evalteach"]  # it is no student's verdict
            data = output.get("data", {})
            if data.pop(WIDGET_VIEW, None) and "evalteach" not in output.metadata:
                output.metadata["widget"] = True  # or a page would take its repr for a result


def compress_pictures(notebook: NotebookNode, quickly: bool = False) -> None:
    """To a third of their bytes. `quickly` takes a quarter of the time, and saves a little less."""
    for output in (output for cell in notebook.cells for output in cell.get("outputs", [])):
        if encoded := output.get("data", {}).get("image/png"):
            image, stream = Image.open(io.BytesIO(base64.b64decode(encoded))), io.BytesIO()
            # The palette has no transparent colour.
            if image.convert("RGBA").getchannel("A").getextrema() == (255, 255):
                with_palette(image, quickly).save(stream, "png", optimize=not quickly)
                output.data["image/png"] = base64.b64encode(stream.getvalue()).decode()
