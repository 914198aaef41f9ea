import ast
import re
from pathlib import Path

import scoring
from scoring.cleaning.repairs import Kind

DOCS = Path(__file__).parents[2] / "docs"
# What makes a problem, and which of its arguments is the code.
MAKERS = {"refusal": 0, "warn": 0, "error": 0, "Problem": 1}


def codes_in_the_source():
    codes = {kind.code for kind in Kind}
    for path in Path(scoring.__file__).parent.rglob("*.py"):
        for call in (
            node for node in ast.walk(ast.parse(path.read_text("utf-8"))) if isinstance(node, ast.Call)
        ):
            index = MAKERS.get(ast.unparse(call.func).rpartition(".")[2].lstrip("_"))
            if index is not None and index < len(call.args):
                codes.update(re.findall(r"'([a-z0-9-]+)'", ast.unparse(call.args[index])))
    return codes


def names_in_first_column(text):
    cells = re.findall(r"^\| (`.*?) \|", text, re.M)
    return {name for cell in cells for name in re.findall(r"`([\w-]+)[^`]*`", cell)}


def test_the_page_of_problems_lists_exactly_the_codes_in_use():
    assert names_in_first_column((DOCS / "problems.md").read_text("utf-8")) == codes_in_the_source()


def test_the_page_on_scoring_lists_exactly_the_public_names():
    section = (DOCS / "scoring.md").read_text("utf-8").partition("## The Python API")[2]
    assert names_in_first_column(section) == set(scoring.__all__)
