import pytest

from shufflescope.web.bundle import bundle


def test_a_module_comes_once_and_before_those_that_import_it():
    sources = {
        "main.js": b'import { a } from "./x/a.js";\nimport {\n  b as c,\n} from "./b.js";\n',
        "x/a.js": b'import { b } from "../b.js";\nexport const a = b;\n',
        "b.js": b"export async function b() {}\n",
    }
    text = bundle("main.js", sources).decode()
    assert text.count("function b") == 1
    assert text.index("return {b}") < text.index("return {a}") < text.index("b: c")


@pytest.mark.parametrize(
    ("source", "error"), [(b'import { a } from "./a.js";\n', "circle"), (b"export let a;\n", "export let")]
)
def test_what_would_run_differently_is_refused(source, error):
    with pytest.raises(ValueError, match=error):
        bundle("a.js", {"a.js": source})
