"""One agent's package. It holds what an install at user scope would write, with its own folder for a home."""

from __future__ import annotations

import posixpath
import re
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from ...canonical.note import ACTION, APPROXIMATED, NOT_PORTABLE, Note
from ...providers.base import layout
from ...providers.base.package import About, PackageFormat
from ...providers.base.project import USER, PackageRoot, Project
from ...providers.base.registration import BROKEN, STARTER
from ...providers.families.plugins import runtime
from ..edit.package_folder import as_checked_out
from ..edit.pending import Content
from ..manifest.built_in import JOURNAL
from ..sources import packs
from .planner import Plan, Planner

Install = Callable[[Planner, str], Plan]  # plans a copy of the source, as a pack for one target

_RUN_TIME_FILES = (STARTER, layout.BUNDLE, layout.IGNORE, runtime.PACKAGE.file)  # beside the routes and the pack
_LICENCE = re.compile(r"(LICEN[CS]E|COPYING|NOTICE)([.-][^/]*)?", re.IGNORECASE)
# The people who install a package have no hookshift to run.
_BROKEN = "hookshift: the hooks of {} did not run. Check python3, then install it again."


class PackagePlan:
    def __init__(self, about: About, form: PackageFormat, install: Install) -> None:
        self.about, self.form = about, form
        self.pack_folder = layout.pack_folder(about.name)
        with tempfile.TemporaryDirectory(prefix="hookshift-package-") as empty:
            planner = Planner(Project(Path(empty).resolve(), USER, package=PackageRoot(about.name, form.root)))
            self.installed = install(planner, form.target)
            self.notes = [*self._notes_of_the_install(), *self._left_out(planner)]
        self.registrations = planner.targets[0].registrations

    def files(self, path: str) -> dict[str, Content]:
        """By their paths in the output folder, where the package lies at `path`."""
        written = {change.file: change.new for change in self.installed.changes if change.new}
        files = _without_links({file: content for file, content in written.items() if self._is_needed(file)})
        for file in [file for file in files if posixpath.dirname(file) == self.pack_folder]:
            if _LICENCE.fullmatch(posixpath.basename(file)):
                files[posixpath.basename(file)] = files[file]
        for file, text in self.form.files(self.about, [*self.registrations]).items():
            files[file] = Content(text.replace(BROKEN, _BROKEN.format(self.about.name)).encode())
        placed = {f"{path}/{file}": content for file, content in files.items()}
        placed |= {file: Content(text.encode()) for file, text in self.form.catalogues(self.about, path).items()}
        return {file: as_checked_out(content) for file, content in placed.items()}

    def _is_needed(self, file: str) -> bool:
        return file in (*_RUN_TIME_FILES, layout.routes_file(self.form.target)) or bool(layout.pack_holding(file))

    def _notes_of_the_install(self) -> Iterator[Note]:
        """A target's own steps are those for the entries in its settings."""
        for note in self.installed.notes:
            if note.code != "target-step":
                # The author knows a file by its place in the source, and not by that of its copy.
                yield replace(note, message=note.message.replace(f"{self.pack_folder}/", ""))
        yield from (Note("target-step", ACTION, step, target=self.form.target) for step in self.form.steps)

    def _left_out(self, planner: Planner) -> Iterator[Note]:
        """What a manifest can hold, and a package cannot."""
        is_native = planner.manifest.packs[0].source
        own = None if is_native else packs.own_manifest(planner.view, self.pack_folder)
        for inner in own[0].packs if own else ():
            message, remedy = f"The manifest's pack {inner.name} does not run in the package.", "Package it by itself."
            yield Note("left-behind", NOT_PORTABLE, message, inner.name, remedy=remedy, guard_lost=True)
        for hook in (hook for hook in self.installed.hooks if hook.type == JOURNAL):
            message = "It is written in the installed package, if that is writable, where hookshift log does not look."
            yield Note("handler-type", APPROXIMATED, message, "type", hook.name)


def _without_links(contents: dict[str, Content]) -> dict[str, Content]:
    """An installer may drop a link, so each becomes a copy of what it leads to."""
    files = {file: content for file, content in contents.items() if not content.link}
    leads_to = {
        file: posixpath.normpath(posixpath.join(posixpath.dirname(file), content.link))
        for file, content in contents.items()
        if content.link
    }
    # Links to files come first, as a linked folder may hold one.
    files |= {link: files[real] for link, real in leads_to.items() if real in files}
    in_linked_folders = {
        link + file.removeprefix(real): content
        for link, real in leads_to.items()
        for file, content in files.items()
        if file.startswith(f"{real}/")
    }
    return files | in_linked_folders
