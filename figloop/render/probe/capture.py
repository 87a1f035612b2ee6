"""The job that captures figures: run a script, and observe each figure as it is saved or shown."""

from __future__ import annotations

import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import matplotlib
import matplotlib.pyplot as plt
from matplotlib._pylab_helpers import Gcf
from matplotlib.figure import Figure
from PIL import Image

from ...sandbox.worker import script
from ...sandbox.worker.libraries import library_paths
from ...sandbox.worker.overlay import Overlay
from . import blanks, fonts, origins, panels, sites
from .calls import CallTracer
from .caption import CaptionReader
from .figure import observe
from .hooks import hooked
from .saved_files import saved_file, watch_tiffs
from .sheets import SheetLog

MAX_FIGURES = 100
_LOOK_OPTIONS = ("dpi", "bbox_inches", "pad_inches", "facecolor", "edgecolor", "transparent", "bbox_extra_artists")


def prepare(order: dict[str, Any]) -> Any:
    fonts.add_new_fonts()
    return capture_figures


def capture_figures(order: dict[str, Any], scratch: str) -> dict[str, Any]:
    path = order["script_path"]
    libraries = [*library_paths(), matplotlib.get_cachedir(), scratch]
    overlay = Overlay(scratch, order["stand_ins"])
    if order["redirect_writes"]:
        overlay.install()
    reads = script.ReadLog()
    if os.access("matplotlibrc", os.R_OK):
        matplotlib.rc_file("matplotlibrc", use_default_template=False)
    recorder = FigureRecorder(path, order["formats"], order["is_a_notebook"])
    recorder.install()
    tracer = CallTracer(path)
    tracer.install()
    sheets = SheetLog()
    sheets.install()
    failure = script.run(order["source"], path, order["arguments"])
    if failure is None:
        try:
            recorder.shoot_open_figures(at_end=True)
            recorder.read_last_caption()
        except Exception as error:
            failure = script.explain(error, path)
    return {
        "failure": failure,
        "figures": [] if failure else [shot | {"missing_folders": recorder.missing_folders} for shot in recorder.shots],
        "calls": [] if failure else tracer.calls,
        "files_read": [order["originals"].get(file, file) for file in reads.outside(libraries)],
        "folders_written": sorted(overlay.folders_written),
        "workbooks": sheets.workbooks,
    }


class FigureRecorder:
    """Stands in for `savefig` and `show`, so that a figure is drawn once and measured in that drawing."""

    def __init__(self, script_path: str, formats: list[str], is_a_notebook: bool) -> None:
        self.shots: list[dict[str, Any]] = []
        self.missing_folders: list[str] = []
        self._script_path = script_path
        self._formats, self._is_a_notebook = formats, is_a_notebook
        self._savefig = Figure.savefig
        self._seen: list[tuple[Figure, list[Any]]] = []
        self._captions = CaptionReader()

    def install(self) -> None:
        def savefig(figure: Figure, fname: Any, **options: Any) -> None:
            self._save(figure, fname, options)

        panels.remember_names()
        blanks.remember_blanks()
        watch_tiffs(self._note_file)
        origins.remember_lines(self._script_path)
        use, switch_backend = matplotlib.use, plt.switch_backend
        Figure.savefig = savefig  # type: ignore[method-assign, assignment]
        Figure.show = lambda figure, *_, **__: self._show(figure, again=True)  # type: ignore[method-assign]
        plt.show = plt.pause = lambda *_, **__: self.shoot_open_figures()  # type: ignore[assignment]
        # There is no screen, whichever backend the script asks for.
        matplotlib.use = lambda *_, **__: use("agg")
        plt.switch_backend = lambda newbackend: switch_backend("agg")
        # pyplot redraws after saving, for the sake of a window.
        plt.savefig = lambda *arguments, **options: plt.gcf().savefig(*arguments, **options)

    def shoot_open_figures(self, *, at_end: bool = False) -> None:
        for manager in sorted(Gcf.get_all_fig_managers(), key=lambda manager: manager.num):
            self._show(manager.canvas.figure, at_end=at_end)

    def read_last_caption(self) -> None:
        if self.shots:
            self._captions.add_to(self._latest_scene())

    def _latest_scene(self) -> dict[str, Any]:
        scene: dict[str, Any] = max(self.shots, key=lambda shot: shot["order"])["scene"]
        return scene

    def _note_file(self, file: dict[str, Any]) -> None:
        """It belongs to the figure that was saved last. Of a file that is written again, the later facts hold."""
        scene = self._latest_scene()
        files = {(known["name"], known["kind"]): known for known in scene.get("files", [])}
        key = file["name"], file["kind"]
        scene["files"] = list((files | {key: files.get(key, {}) | file}).values())

    def _show(self, figure: Figure, *, at_end: bool = False, again: bool = False) -> None:
        earlier = self._earlier_shot(figure)
        is_new = earlier is None or (again and not self.shots[earlier]["saved_as"])
        if (figure.axes or len(figure.get_children()) > 1) and is_new:
            # A window shows the figure's own background, and Jupyter all that sticks out.
            look = {} if matplotlib.rcParams["savefig.facecolor"] == "auto" else {"facecolor": "auto"}
            self._shoot(figure, look | ({"bbox_inches": "tight"} if self._is_a_notebook else {}), None, at_end=at_end)

    def _save(self, figure: Figure, target: Any, options: dict[str, Any]) -> None:
        named = isinstance(target, (str, os.PathLike))
        name = os.fspath(target) if named else ""
        kind = options.get("format") or os.path.splitext(name)[1][1:] or matplotlib.rcParams["savefig.format"]
        look = {key: options[key] for key in _LOOK_OPTIONS if key in options}
        png = self._shoot(figure, look, name)
        line = next((site["line"] for site in sites.saving_sites(figure, self._script_path) if site), None)
        self._note_file(saved_file(name, kind, self._latest_scene(), line))
        self._make_folder(os.path.dirname(name))
        is_known = options.keys() <= {*look, "format"}
        if not (named and is_known and kind.lower() in ("png", "jpg", "jpeg", "pdf", "svg", "eps")):
            self._savefig(figure, target, **options)
            return
        # A vector file would cost a second drawing that nobody reads; creating it still proves the path.
        with open(name if os.path.splitext(name)[1] or "format" in options else f"{name}.{kind}", "wb") as file:
            if kind.lower().startswith("jp"):
                Image.open(io.BytesIO(png)).convert("RGB").save(file, "JPEG")
            else:
                file.write(png if kind.lower() == "png" else b"")

    def _make_folder(self, folder: str) -> None:
        """An uploaded script comes without its folders, and what is saved lands in scratch anyway."""
        if folder and not os.path.isdir(folder):
            with suppress(OSError):  # Saving then fails, and names the file.
                os.makedirs(folder)
                self.missing_folders += [] if os.path.isabs(folder) else [folder]

    def _earlier_shot(self, figure: Figure) -> int | None:
        """A figure that was cleared and drawn afresh counts as another."""
        content = _content(figure)
        for index, (other, other_content) in enumerate(self._seen):
            if other is figure and (not other_content or set(other_content) & set(content)):
                return index
        return None

    def _shoot(self, figure: Figure, look: dict[str, Any], saved_as: str | None, *, at_end: bool = False) -> bytes:
        with _keeping_its_crop(figure):
            png, scene = observe(figure, look, self._savefig)
            exports = {kind: self._export(figure, look, kind) for kind in self._formats}
        if at_end:
            found = [sites.site_in(vars(sys.modules["__main__"]), figure, None)]
        else:
            found = [*sites.saving_sites(figure, self._script_path)]
        shot = {
            "png": png,
            "scene": scene,
            "saved_as": [] if saved_as is None else [saved_as],
            "order": max((earlier["order"] for earlier in self.shots), default=0) + 1,
            "sites": [site for site in found if site],
            "options": {key: value for key, value in look.items() if isinstance(value, (str, int, float))},
            "exports": exports,
        }
        earlier = self._earlier_shot(figure)
        self._captions.add_to(scene, None if earlier is None else self.shots[earlier]["scene"])
        if earlier is not None:
            scene["files"] = self.shots[earlier]["scene"].get("files", [])
            shot["saved_as"] += self.shots[earlier]["saved_as"]
            if self.shots[earlier]["saved_as"] and self._seen[earlier][1] == _content(figure):
                shot["sites"] = self.shots[earlier]["sites"] or shot["sites"]  # A fix belongs before the first save.
            self.shots[earlier], self._seen[earlier] = shot, (figure, _content(figure))
        elif len(self.shots) < MAX_FIGURES:
            self.shots.append(shot)
            self._seen.append((figure, _content(figure)))
        else:
            raise RuntimeError(f"the script makes more than {MAX_FIGURES} figures; split it into several")
        return png

    def _export(self, figure: Figure, look: dict[str, Any], kind: str) -> bytes:
        file = io.BytesIO()
        # Type 42 is TrueType, which journals ask for. In SVG, outlines look the same on every machine.
        with matplotlib.rc_context({"pdf.fonttype": 42}), _keeping_its_layout(figure):
            self._savefig(figure, file, format=kind, **look)
        return file.getvalue()


@contextmanager
def _keeping_its_layout(figure: Figure) -> Iterator[None]:
    """A layout engine would place the panels anew, by another renderer's measure of the texts."""
    engine = getattr(figure, "get_layout_engine", lambda: None)()
    if engine is not None:
        figure.set_layout_engine("none")
    try:
        yield
    finally:
        if engine is not None:
            figure.set_layout_engine(engine)


@contextmanager
def _keeping_its_crop(figure: Figure) -> Iterator[None]:
    """With `bbox_inches="tight"`, each format is cropped as the first was, which is the picture."""
    crops: list[Any] = []

    def first_crop(original: Any, owner: Figure, *arguments: Any, **options: Any) -> Any:
        if owner is not figure:
            return original(owner, *arguments, **options)
        if not crops:
            crops.append(original(owner, *arguments, **options))
        return crops[0]

    with hooked(Figure, "get_tightbbox", first_crop):
        yield


def _content(figure: Figure) -> list[Any]:
    return [artist for axes in figure.axes for artist in (*axes.lines, *axes.collections, *axes.patches, *axes.images)]
