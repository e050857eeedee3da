"""The manual's page, the stubs and the docstrings."""

import ast
import doctest
import inspect
import shutil

import weft
from support import BUILD, LAMBDA, SOURCE


def test_the_manuals_examples_do_what_it_says(tmp_path, monkeypatch):
    shutil.copy(LAMBDA / "ref.fa.gz", tmp_path)
    shutil.copy(SOURCE / "examples" / "edit_distance" / "edit_distance.design", tmp_path)
    (tmp_path / "build").symlink_to(BUILD / "examples" / "edit_distance")
    monkeypatch.chdir(tmp_path)
    page = (SOURCE / "docs" / "python.md").read_text().replace("```", "\n")
    examples = doctest.DocTestParser().get_doctest(page, {}, "python.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert failed == 0 and attempted > 0


def test_the_stub_lists_all_that_the_extension_module_has():
    def public(names):
        return {name for name in names if not name.startswith("_")}

    def declared(body):
        return public(node.target.id if isinstance(node, ast.AnnAssign) else node.name
                      for node in body
                      if isinstance(node, ast.AnnAssign | ast.FunctionDef | ast.ClassDef))

    stub = ast.parse((SOURCE / "python" / "weft" / "_core.pyi").read_text())
    assert declared(stub.body) == public(vars(weft._core))
    for node in stub.body:
        if isinstance(node, ast.ClassDef):
            assert declared(node.body) == public(vars(getattr(weft._core, node.name)))


def test_each_public_name_has_a_docstring():
    for name in set(weft.__all__) - {"__version__"}:
        own = getattr(weft, name)
        assert own.__doc__, name
        for method, function in inspect.getmembers(own, inspect.isfunction):
            assert method.startswith("_") or function.__doc__, (name, method)
