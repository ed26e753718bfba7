import pytest

from hookshift.formats.typescript import Import, Module, Unsettled


def exported(text):
    module = Module(text)
    return module.literal(module.exports()["default"])


@pytest.mark.parametrize(
    "text",
    [
        'export default { a: [1, -2.5, true, null], "b-c": `x` };',
        '\ufeffconst x = "x";\r\nconst all = { a: [1, -2.5, true, null], /* c */ ["b-c"]: x } as const;'
        "\r\nexport default all",
        "const a = [1, -2.5, true, null], rest = { 'b-c': '\\x78' }; "
        "const p: T = { a, ...rest }; export { p as default };",
        'module.exports = ({ a: [1, -2.5, true, null], "b-c": "\\u{78}" } satisfies T);',
    ],
)
def test_a_literal_is_read_through_names_casts_and_spreads(text):
    assert exported(text) == {"a": [1, -2.5, True, None], "b-c": "x"}


@pytest.mark.parametrize(
    "text",
    [
        "export default make();",
        "export default { a: `${b}` };",
        "export default { ...other };",
        "export default { [key]: 1 };",
        "const p = {}; p.a = 1; export default p;",
        "const p = { a: {} }; Object.assign(p.a, more); export default p;",
        "const p = { a: {} }; fill(p.a); export default p;",
        "let p = {}; p = other; export default p;",
        "const p = {}; function f() { const p = 1; } export default p;",
        "const a = b, b = a; export default a;",
        "const a = { a }; export default a;",
        'export { default } from "./other";',
    ],
)
def test_what_only_running_would_give_is_unsettled(text):
    with pytest.raises(Unsettled):
        exported(text)


def test_passing_a_text_of_an_object_to_a_call_changes_nothing():
    assert exported('const p = { name: "n" } as T; log(p.name); export default p;') == {"name": "n"}


def test_types_are_neither_imports_nor_exports():
    module = Module(
        'import type { A } from "a"; import { type B, c as d } from "b"; import e from "e"; import "f";'
        "export type T = 1; export interface I {} export type { A }; export const value = 1;"
    )
    assert module.imports() == [Import("b", ("c",)), Import("e", None), Import("f", None)]
    assert list(module.exports()) == ["value"]


def test_a_syntax_error_has_its_line():
    assert Module("const a = 1;\nconst b = {;\n").error_line == 2
    assert Module("const a = 1;\n").error_line is None
