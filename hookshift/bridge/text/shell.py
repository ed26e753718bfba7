"""Finds the commands in a shell line or script, without running it.

It reads the syntax of bash in one pass. Text that it cannot follow is no error: the result says so in `is_sure`.
"""

from __future__ import annotations

# These may stand before a program, or alone.
KEYWORDS = ("!", "{", "}", "if", "then", "elif", "else", "fi", "while", "until", "do", "done", "coproc")
_BLANKS = " \t\r"
_BETWEEN_WORDS = (*_BLANKS, "\\\n", "\\\r\n")
_WORD_ENDS = _BLANKS + "\n;&|()<>"
_ENDS_PLAIN_TEXT = _WORD_ENDS + "$`'\"\\"
_REDIRECTIONS = ("<<<", "<<-", "&>>", "<<", ">>", "<&", ">&", "<>", ">|", "&>", "<", ">")  # longest first
_CASE_BRANCH_ENDS = (";;&", ";;", ";&")
_ENDINGS = ("&&", "||", "|&", "|", "&", ";", "\n")  # longest first
# These two limits keep the time linear.
_DEEPEST = 40
_MOST_SECOND_READINGS = 8


class Word(str):
    """A word without its quoting. A variable in it reads `${NAME}`, and a substitution stays as it was written."""

    written = ""
    expands = False  # its value is known only when it runs
    commands: tuple[Command, ...] = ()  # those in its substitutions
    document = ""  # the text of the here-document that it ends


class Command:
    """One simple command. A stretch that starts no program, such as `fi` or `A=1`, has no `words`."""

    def __init__(self) -> None:
        self.text = ""  # as written, with any keywords before it
        self.assignments: list[Word] = []
        self.words: list[Word] = []
        self.redirections: list[tuple[str, Word]] = []  # the operator without its number, and the target
        self.output: str | None = None  # where a redirection sends its standard output; `&2` for a descriptor
        self.is_captured = False  # it stands in a substitution
        self.ending = ""  # the operator or line break after it; empty before a closing bracket or `;;`
        self.following: Command | None = None  # the next one in the same list


class Script:
    def __init__(self) -> None:
        self.commands: list[Command] = []  # in the order in which they begin, those in substitutions included
        self.is_sure = True  # every quotation, bracket and here-document was closed
        # Which of these it has: calculation, case, function, group, list, subshell, substitution, test.
        self.constructs: set[str] = set()
        self.second_readings = 0


class _TooInvolved(Exception):
    pass


def parse(text: str) -> Script:
    script = Script()
    try:
        _Reader(text, script, 0).read_commands()
    except _TooInvolved:
        script.is_sure = False
    script.commands = [command for command in script.commands if command.text]
    return script


def rough_parts(text: str) -> list[str]:
    """For text that `parse` is unsure of: split at every separator, quoted or not. Too often, but never too seldom."""
    for separator in ";&|()`\r":
        text = text.replace(separator, "\n")
    return [part.strip() for part in text.split("\n") if part.strip()]


def rough_words(part: str) -> list[str]:
    """Without quotation marks, and without the keywords and assignments ahead of the program."""
    words = part.replace('"', "").replace("'", "").split()
    leaders = (*KEYWORDS, "time")
    start = next((at for at, word in enumerate(words) if word not in leaders and "=" not in word), 0)
    return words[start:]


def _is_name_part(char: str) -> bool:
    return char.isalnum() or char == "_"


def _is_assignment(written: str) -> bool:
    name, equals, _ = written.partition("=")
    return bool(equals) and name.removesuffix("+").partition("[")[0].isidentifier()


class _Reader:
    """Each `read_` method starts at `at`, and leaves it after what it has read."""

    def __init__(self, text: str, script: Script, depth: int) -> None:
        self.text = text
        self.script = script
        self.depth = depth
        self.at = 0
        self.expansions = 0  # how many have been read so far
        self.awaited_documents: list[tuple[str, Word]] = []  # here-documents, which begin on the next line

    # Moving through the text.

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def sees(self, marks: str | tuple[str, ...]) -> bool:
        return self.text.startswith(marks, self.at)

    def sees_word(self, word: str) -> bool:
        end = self.at + len(word)
        return self.sees(word) and self.text[end : end + 1] in _WORD_ENDS

    def take(self, *marks: str) -> str:
        """Passes the first of the marks that stands here, and returns it."""
        for mark in marks:
            if self.text.startswith(mark, self.at):
                self.at += len(mark)
                return mark
        return ""

    def expect(self, mark: str) -> None:
        if not self.take(mark):
            self.script.is_sure = False

    def take_until(self, mark: str) -> str:
        start, end = self.at, self.text.find(mark, self.at)
        self.at = end if end >= 0 else len(self.text)
        return self.text[start : self.at]

    def take_until_any(self, chars: str) -> str:
        text, start, end = self.text, self.at, self.at
        while text[end : end + 1] not in chars:  # the empty text at the end is in any
            end += 1
        self.at = end
        return text[start:end]

    def skip_blanks(self) -> None:
        while self.text.startswith(_BETWEEN_WORDS, self.at):
            self.take(*_BETWEEN_WORDS)

    def skip_empty_lines(self) -> None:
        while True:
            self.skip_blanks()
            if self.sees("#"):
                self.take_until("\n")
            if not self.take("\n"):
                return
            self.read_here_documents()

    def descend(self) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise _TooInvolved

    # Commands.

    def read_commands(self, *, in_brackets: bool = False, in_case: bool = False) -> None:
        self.descend()
        previous = None
        while True:
            self.skip_empty_lines()
            ends_branch = in_case and (self.sees(_CASE_BRANCH_ENDS) or self.sees_word("esac"))
            if not self.peek() or ends_branch or (in_brackets and self.sees(")")):
                break
            if self.take(")"):
                self.script.is_sure = False
            elif self.sees("&>") or not self.take(";", "&", "|"):
                command = Command()
                self.read_command(command)
                command.ending = self.ending()
                if previous:
                    previous.following = command
                previous = command
        self.depth -= 1

    def ending(self) -> str:
        if self.sees(_CASE_BRANCH_ENDS):
            return ""
        return "\n" if self.sees("#") else next((mark for mark in _ENDINGS if self.sees(mark)), "")

    def read_command(self, command: Command) -> None:
        start = self.at
        self.script.commands.append(command)
        while self.peek() not in "\n;|)#" and (self.sees("&>") or not self.sees("&")):
            if self.sees("("):
                command.text = self.text[start : self.at].strip()
                self.read_brackets(command)
                return
            if self.sees(("<", ">", "&>")) and not self.sees(("<(", ">(")):
                self.read_redirection(command)
            elif self.read_part(command):
                break
            self.skip_blanks()
        command.text = self.text[start : self.at].strip()

    def read_part(self, command: Command) -> bool:
        """Reads one word of a command, or the construct that it opens. Returns whether the command ends with that."""
        word = self.read_word()
        written = word.written
        if written.isdigit() and self.sees(("<", ">")):
            if not self.sees(("<(", ">(")):
                self.read_redirection(command, written)
            return False
        follows_time = len(command.words) == 1 and command.words[0].written == "time"
        if follows_time and written in (*KEYWORDS, "[[", "for", "case"):
            command.words.clear()
        if command.words:
            command.words.append(word)
        elif _is_assignment(written):
            command.assignments.append(word)
        elif written == "case":
            self.read_case()
            return True
        elif written in ("for", "select"):
            self.read_loop_head()
            return True
        elif written == "function":
            self.script.constructs.add("function")
            self.skip_blanks()
            self.read_word()
        elif written == "[[":
            command.words += [word, *self.read_test()]
        elif written == "{":
            self.script.constructs.add("group")
        elif written not in KEYWORDS:
            command.words.append(word)
        return False

    def read_brackets(self, command: Command) -> None:
        """A subshell, a calculation, or the brackets after a function's name."""
        if self.sees("((") and self.read_calculation():
            return
        self.take("(")
        self.skip_blanks()
        if self.take(")") and len(command.words) <= 1:
            self.script.constructs.add("function")
            command.words.clear()
            return
        self.script.constructs.add("subshell")
        if command.words not in ([], ["time"]):
            self.script.is_sure = False
        self.read_commands(in_brackets=True)
        self.expect(")")

    def read_redirection(self, command: Command, number: str = "1") -> None:
        operator = self.take(*_REDIRECTIONS)
        self.skip_blanks()
        target = self.read_word()
        if not target.written:
            self.script.is_sure = False
        command.redirections.append((operator, target))
        if number == "1" and operator.startswith((">", "&>")):
            command.output = f"&{target}" if operator == ">&" else target
        if operator in ("<<", "<<-"):
            self.awaited_documents.append((operator, target))

    def read_here_documents(self) -> None:
        awaited, self.awaited_documents = self.awaited_documents, []
        for operator, delimiter in awaited:
            lines = []
            while self.peek():
                line = self.take_until("\n").removesuffix("\r")
                self.take("\n")
                if (line.lstrip("\t") if operator == "<<-" else line) == delimiter:
                    break
                lines.append(line)
            else:
                self.script.is_sure = False
            delimiter.document = "\n".join(lines)
            if delimiter == delimiter.written:  # without quotation marks, substitutions in the text are run
                _Reader(delimiter.document, self.script, self.depth + 1).read_expanding(until="")

    def read_case(self) -> None:
        self.script.constructs.add("case")
        self.skip_blanks()
        self.read_word()
        self.skip_empty_lines()
        self.expect("in")
        self.skip_empty_lines()
        while self.peek() and not self.sees_word("esac"):
            self.take("(")
            self.read_words(until=")", passing="|")
            if not self.take(")"):
                break
            self.read_commands(in_case=True)
            self.take(*_CASE_BRANCH_ENDS)
            self.skip_empty_lines()
        self.expect("esac")

    def read_loop_head(self) -> None:
        self.skip_blanks()
        if self.sees("((") and self.read_calculation():
            return
        self.read_word()
        self.skip_empty_lines()
        if self.sees_word("in"):
            self.read_words(until=";")

    def read_test(self) -> list[Word]:
        """Between `[[` and `]]`, the shell's operators belong to the test."""
        self.script.constructs.add("test")
        words = self.read_words(until="]]", passing="&|()<>\n")
        self.expect("]]")
        return words

    def read_words(self, until: str, passing: str = "") -> list[Word]:
        """Stops before `until`, and before any operator that is not among the characters of `passing`."""
        words: list[Word] = []
        while True:
            self.skip_blanks()
            if "\n" in passing:
                self.skip_empty_lines()
            if not self.peek() or self.sees((until, "#")):
                return words
            if self.take(*passing):
                continue
            if self.peek() in _WORD_ENDS:
                return words
            words.append(self.read_word())

    # Words.

    def read_word(self) -> Word:
        start, expansions, pieces = self.at, self.expansions, []
        commands_before = len(self.script.commands)
        while char := self.peek():
            if char in "<>" and self.sees(("<(", ">(")):
                pieces.append(self.read_substitution())
            elif char == "(" and self.at > start and self.text[self.at - 1] in "=?*+@!":
                if self.at == start + 1 and self.text[start] == "!":  # a negated subshell
                    break
                pieces.append(self.read_list())
            elif char in _WORD_ENDS:
                break
            else:
                pieces.append(self.take_until_any(_ENDS_PLAIN_TEXT) or self.read_piece())
        word = Word("".join(pieces))
        word.written, word.expands = self.text[start : self.at], self.expansions > expansions
        if word.expands and not word.written.startswith(">("):
            word.commands = tuple(self.script.commands[commands_before:])
            for command in word.commands:
                command.is_captured = True
        return word

    def read_piece(self) -> str:
        """One character, quotation or expansion outside double quotes."""
        char = self.peek()
        if char in "$`":
            return self.read_expansion(is_quoted=False)
        self.at += 1
        if char == "'":
            quoted = self.take_until("'")
            self.expect("'")
            return quoted
        if char == '"':
            return self.read_expanding(until='"')
        if char == "\\":
            return "" if self.take("\n", "\r\n") else self.take(self.peek())
        return char

    def read_list(self) -> str:
        """The brackets of an array, as in `A=(b c)`, or of a pattern, as in `@(b|c)`."""
        start = self.at
        self.script.constructs.add("list")
        self.descend()
        self.take("(")
        self.read_words(until=")", passing="|\n")
        self.expect(")")
        self.depth -= 1
        return self.text[start : self.at]

    def read_expanding(self, until: str) -> str:
        """The inside of double quotes, or of a here-document."""
        pieces = []
        while (char := self.peek()) not in ("", until):
            if char in "$`":
                pieces.append(self.read_expansion(is_quoted=True))
                continue
            self.at += 1
            escaped = self.take("$", "`", '"', "\\", "\n") if char == "\\" else ""
            pieces.append("" if escaped == "\n" else escaped or char)
        if until:
            self.expect(until)
        return "".join(pieces)

    def read_expansion(self, is_quoted: bool) -> str:
        start = self.at
        if self.sees("`"):
            return self.read_backticks()
        if self.sees("$("):
            return self.read_substitution()
        self.take("$")
        if not is_quoted and self.sees('"'):
            return ""
        if not is_quoted and self.take("'"):
            quoted = self.read_escaped(until="'")
            if "\\" in quoted:  # an escape such as \x72 can spell anything
                self.expansions += 1
            return quoted
        is_braced = self.take("{")
        name_start = self.at
        while _is_name_part(self.peek()):
            self.at += 1
        name = self.text[name_start : self.at]
        if is_braced:
            self.read_to_closing_brace(is_quoted)
        elif not name and not self.take(*"@*#?-$!"):
            return "$"
        self.expansions += 1
        return "${" + name + "}" if name else self.text[start : self.at]

    def read_to_closing_brace(self, is_quoted: bool) -> None:
        self.descend()
        if self.sees((" ", "\t", "\n", "|")):  # newer shells run `${ command; }`
            self.script.is_sure = False
        while self.peek() not in ("", "}"):
            start = self.at
            piece = self.read_piece()
            # Within double quotes, shells disagree on whether a single quote protects anything.
            if is_quoted and self.text[start] == "'" and any(mark in piece for mark in ("$(", "`", "}")):
                self.script.is_sure = False
        self.expect("}")
        self.depth -= 1

    def read_substitution(self) -> str:
        """`$(...)`, `$((...))`, `<(...)` or `>(...)`."""
        start = self.at
        self.script.constructs.add("substitution")
        self.expansions += 1
        self.at += 1
        if not (self.sees("((") and self.read_calculation()):
            outer_documents, self.awaited_documents = self.awaited_documents, []
            self.take("(")
            self.read_commands(in_brackets=True)
            self.expect(")")
            self.awaited_documents += outer_documents
        return self.text[start : self.at]

    def read_calculation(self) -> bool:
        """Reads `((...))`. Returns False, having read nothing, for two subshells as in `((a); b)`."""
        start, known, unclosed = self.at, len(self.script.commands), 0
        self.descend()
        self.take("((")
        while self.peek() and (unclosed or not self.sees(")")):
            unclosed += {"(": 1, ")": -1}.get(self.peek(), 0)
            self.read_piece()
        self.depth -= 1
        if self.take("))"):
            self.script.constructs.add("calculation")
            return True
        self.script.second_readings += 1
        if self.script.second_readings > _MOST_SECOND_READINGS:
            raise _TooInvolved
        self.at = start
        del self.script.commands[known:]
        return False

    def read_backticks(self) -> str:
        start = self.at
        self.script.constructs.add("substitution")
        self.expansions += 1
        self.take("`")
        parts = self.read_escaped(until="`").split("\\\\")
        inner = "\\".join(part.replace("\\`", "`").replace("\\$", "$") for part in parts)
        _Reader(inner, self.script, self.depth).read_commands()
        return self.text[start : self.at]

    def read_escaped(self, until: str) -> str:
        """Up to a mark that has no backslash before it, as written."""
        start = self.at
        while self.peek() not in ("", until):
            self.take("\\")
            self.take(self.peek())
        text = self.text[start : self.at]
        self.expect(until)
        return text
