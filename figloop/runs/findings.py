"""What `figloop.check` gives: a list of findings, which a notebook shows as a table under the boxed picture."""

import base64
from collections.abc import Iterable, Sequence

from figloop.records import Finding
from figloop.render.capture import CapturedFigure


class Findings(list[Finding]):
    def __init__(self, findings: Iterable[Finding] = (), shots: Sequence[CapturedFigure] = ()) -> None:
        super().__init__(findings)
        self._shots = shots

    def _repr_html_(self) -> str:
        from figloop.render import pictures
        from figloop.runs.annotated_picture import annotated
        from figloop.runs.report import templates

        figures = []
        for number, shot in enumerate(self._shots):
            if own := [finding for finding in self if finding.figure == number]:
                picture = annotated(pictures.decode(shot.png, "The figure", shot.scene.backdrop), own)
                figures.append((base64.b64encode(pictures.encode(picture)).decode(), own))
        return templates().get_template("findings.html").render(figures=figures)
