"""Drive a real JupyterLab in Chromium, the way a student would."""

import os
import re
import secrets
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import nbformat
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from playwright.sync_api import expect, sync_playwright

from evalteach.live import Slider, Switch

PATIENCE = 120_000  # milliseconds
QUIET_LAB = [
    "--no-browser",
    "--allow-root",
    "--LabApp.expose_app_in_browser=True",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
]
LAB_SETTINGS = {"apputils-extension/notification": '{"fetchNews": "false"}'}
SMALLEST_LABEL = """Math.min(...[...document.querySelectorAll('.evalteach-picture text')]
    .map(text => parseFloat(text.style.fontSize) * text.closest('svg').getScreenCTM().a))"""


def find_chromium():
    names = [os.environ.get("CHROMIUM", ""), "chromium", "chromium-browser", "google-chrome"]
    return next(filter(None, map(shutil.which, filter(None, names))), None)


@contextmanager
def chromium():
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_chromium())
        yield browser
        browser.close()


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def serving(command, port):
    """Run a Jupyter server with private settings until the block ends."""
    with TemporaryDirectory() as home, open(Path(home, "log"), "w+") as log:
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR", "IPYTHONDIR"]
        private = {name: str(Path(home, name)) for name in folders}
        for plugin, settings in LAB_SETTINGS.items():
            folder = Path(private["JUPYTER_CONFIG_DIR"], "lab/user-settings/@jupyterlab")
            file = folder / f"{plugin}.jupyterlab-settings"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_text(settings)
        server = subprocess.Popen(
            command, env=os.environ | private, stdin=subprocess.DEVNULL, stdout=log, stderr=log
        )
        try:
            deadline = time.monotonic() + PATIENCE / 1000
            while not _answers(port):
                if server.poll() is not None or time.monotonic() > deadline:
                    raise RuntimeError(f"The server did not start:\n{Path(log.name).read_text()}")
                time.sleep(0.2)
            yield server
        finally:
            server.terminate()
            server.wait(60)


def _answers(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@contextmanager
def jupyterlab(folder, evalteach=(sys.executable, "-m", "evalteach")):
    """Run `evalteach start` on a folder, and give its port and token."""
    port, token = free_port(), secrets.token_hex(8)
    options = [*QUIET_LAB, f"--port={port}", f"--IdentityProvider.token={token}"]
    with serving([*evalteach, "start", str(folder), "--", *options], port):
        yield port, token


@contextmanager
def notebook_7(folder):
    port, token = free_port(), secrets.token_hex(8)
    options = [f"--port={port}", f"--IdentityProvider.token={token}", f"--notebook-dir={folder}"]
    quiet = ["--no-browser", "--allow-root", "--JupyterNotebookApp.expose_app_in_browser=True"]
    with serving([sys.executable, "-m", "notebook", *quiet, *options], port):
        yield port, token


def write(path, *sources):
    """A notebook of code cells. A source that starts with # is Markdown."""
    cells = [(new_markdown_cell if s.startswith("#") else new_code_cell)(s) for s in sources]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    nbformat.write(new_notebook(cells=cells, metadata=kernel), path)
    return path.name


class Notebook:
    """One notebook, open in its own workspace, or in Notebook 7 if that is what is served."""

    def __init__(self, browser, server, name, size=(1280, 900), lab=True):
        port, token = server
        self.page = browser.new_page(viewport={"width": size[0], "height": size[1]})
        self.page.set_default_timeout(PATIENCE)
        self.errors = []
        self.page.on("dialog", lambda unsaved: unsaved.accept())
        self.page.on("pageerror", lambda error: self.errors.append(error))
        place = f"lab/workspaces/{secrets.token_hex(4)}/tree" if lab else "notebooks"
        self.page.goto(f"http://127.0.0.1:{port}/{place}/{name}?token={token}")
        self.wait_until_idle()
        self.page.evaluate("jupyterapp.shell.collapseLeft()")
        self.demos = self.page.locator(".evalteach-demo")

    def wait_until_idle(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
            " === 'idle'"
        )

    def choose(self, menu, item):
        self.page.get_by_role("menuitem", name=menu, exact=True).click()
        self.page.locator(".lm-Menu").get_by_text(item, exact=True).click()

    def save(self):
        with self.page.expect_response(
            lambda response: response.request.method == "PUT" and "/contents/" in response.url
        ):
            self.page.keyboard.press("Control+s")

    def reload(self):
        self.page.reload()
        self.wait_until_idle()

    def restart(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_until_idle()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.shutdown()")
        self.page.close()

    def command(self, name, **arguments):
        script = "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }"
        self.page.evaluate(script, [name, arguments])

    def cells(self):
        return self.page.evaluate("jupyterapp.shell.currentWidget.model.toJSON().cells")

    def outputs(self):
        return [output for cell in self.cells() for output in cell.get("outputs", [])]

    def run_all(self):
        self.command("notebook:run-all-cells")
        ours = [output.get("metadata", {}).get("evalteach") for output in self.outputs()]
        widgets = sum(each is not None and not each.keys() & {"outcome", "claim"} for each in ours)
        self.page.wait_for_function(
            "n => document.querySelectorAll('.evalteach-demo').length >= n", arg=widgets
        )


def drag(page, element, start, end, steps=12):
    """Drag the pointer from one share of an element's width to another, at half its height."""
    element.scroll_into_view_if_needed()
    box = element.bounding_box()
    y = box["y"] + box["height"] / 2
    page.mouse.move(box["x"] + box["width"] * start, y)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] * end, y, steps=steps)
    page.mouse.up()


def shows(view, demo):
    """Wait until a player shows this demo: its sentence, unmarked, and every control's value."""
    expect(view.locator(".evalteach-sentence")).to_have_text(demo.summary())
    expect(view).not_to_have_class(re.compile("waiting"))
    expect(view.get_by_role("img")).to_have_attribute("aria-label", demo.summary())
    for name, control in demo.controls.items():
        value, part = demo.settings[name], view.get_by_label(control.label, exact=True)
        if isinstance(control, Slider):
            expect(part).to_have_attribute("aria-valuetext", control.text(value))
        elif isinstance(control, Switch):
            expect(part).to_be_checked(checked=value)
        else:
            expect(part).to_have_js_property("value", control.text(value))
