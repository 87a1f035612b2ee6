"""The files of a script that would go to the journal. A preview in another format is not held to its rules."""

import os

from figloop.configs.journals import JournalRules
from figloop.render.scene import SavedFile, Scene
from figloop.text import quoted


def submitted_files(scene: Scene, journal: JournalRules) -> list[SavedFile]:
    return [file for file in scene.files if file.kind in journal.formats]


def name_file(file: SavedFile) -> str:
    return f"the file {quoted(os.path.basename(file.name))}" if file.name else "the figure"


def unchecked_for(scene: Scene, journal: JournalRules | None) -> list[str]:
    if journal is None:
        return []
    if scene.medium != "plot":
        return [f"{journal.title}'s rules, which figloop checks only in matplotlib's figures"]
    if submitted_files(scene, journal):
        return []
    return [f"the file for {journal.title}, since the script saves no {journal.format_names}"]
