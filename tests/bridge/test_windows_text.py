"""Reading paths and command lines as Windows does, which needs no Windows."""

import pytest

from hookshift.bridge.text.paths import absolute, relative
from hookshift.bridge.windows import command_line
from hookshift.bridge.windows.programs import git_shell


@pytest.mark.parametrize(
    ("path", "base", "expected"),
    [
        (r"\\?\c:\p\a", r"D:\q", "C:/p/a"),
        (r"\\?\UNC\srv\share\p\a", r"D:\q", "//srv/share/p/a"),
        (r"..\..\..\a", r"\\srv\share\p", "//srv/share/a"),
        (r"..\..\p\a", r"C:\p", "C:/p/a"),
        (r"a.txt::$DATA", r"C:\p", "C:/p/a.txt"),
        (r".env. ", r"C:\p", "C:/p/.env"),
        ("/d/q/a", r"C:\p", "D:/q/a"),
        ("/mnt/c/p/a", r"C:\p", "C:/p/a"),
        ("/p/a", r"C:\p\sub", "C:/p/a"),
        ("/c/c/a", r"C:\c", "C:/c/a"),
        (r"\d\a", r"C:\p", "C:/d/a"),
        # Elsewhere these are ordinary names.
        ("/c/p/a.", "/p", "/c/p/a."),
        (r"\\x/../secrets/a", "/p", "/p/secrets/a"),
    ],
)
def test_a_path_has_one_spelling(path, base, expected):
    assert absolute(path, base) == expected


def test_only_a_windows_folder_is_found_in_any_case():
    assert [relative("C:/P/a", "c:\\p"), relative("/P/a", "/p"), relative("C:/pq/a", "C:/p")] == [
        "a",
        "/P/a",
        "C:/pq/a",
    ]


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ('python3 "$P"/g.py --name \'a $b\' ""', ["python3", "C:\\my $x/g.py", "--name", "a $b", ""]),
        (r"'it'\''s'/g.sh ~/a", ["it's/g.sh", "H/a"]),
        (r"python hooks\g.py conf\rules", ["python", r"hooks\g.py", r"conf\rules"]),
        *((line, None) for line in ("a | b", "a > b", "a; b", "a\nb", "a $(b)", "a `b`", "a *.py", "a # b", "a 'b")),
        *((line, None) for line in ("A=1 b", "a $OTHER", "a ${P:-x}", r"a b\ c", r'a "b\"c"', "a $1", "")),
    ],
)
def test_only_a_line_that_starts_one_program_does_without_a_shell(line, words):
    assert command_line.plain_words(line, {"P": "C:\\my $x", "HOME": "H"}) == words


@pytest.mark.parametrize(
    "line", [r"grep -q secrets\.py", r'printf "a\ng.sh" | sh', "pwsh -c '$env:A'", "date +%Y%m%d", r"sed 's/\bg.js//'"]
)
def test_a_posix_line_is_not_taken_for_a_windows_one(line):
    assert not command_line.needs_windows(line)
    assert command_line.in_posix_form(line) == line


@pytest.mark.parametrize("folder", ["Git/cmd", "Git/mingw64/bin"])
def test_the_shell_is_gits_and_never_that_of_wsl(workspace, monkeypatch, folder):
    for name in (f"{folder}/git.exe", "Git/bin/bash.exe", "System32/bash.exe"):
        workspace.write(name, "")
    monkeypatch.setenv("PATH", str(workspace / "System32"))
    assert git_shell() is None
    monkeypatch.setenv("PATH", f"{workspace / 'System32'}:{workspace / folder}")
    assert git_shell() == str(workspace / "Git/bin/bash.exe")
