"""Real git repositories, in a test's own folders."""

import subprocess

from tests.workspace import Workspace


class Repository(Workspace):
    def __init__(self, root):
        super().__init__(root)
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments, expect=0):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "core.editor=true"]
        done = subprocess.run(["git", *identity, *map(str, arguments)], cwd=self.root, capture_output=True, text=True)
        assert expect is None or done.returncode == expect, done
        return done.stdout.strip()

    def commit(self):
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", "A change")
        return self.git("rev-parse", "HEAD")

    def cloned_to(self, folder):
        self.git("clone", "-q", ".", folder)
        return Workspace(folder)

    def files(self):
        return {name: state for name, state in self.snapshot().items() if name.split("/")[0] != ".git"}
