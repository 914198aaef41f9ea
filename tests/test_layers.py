"""import-linter sees imports. A reverse relation reaches a layer above without one."""

import ast
from pathlib import Path

from django.apps import apps

import leaderboard


def test_the_leaderboard_follows_no_relation_into_submissions():
    upward = {
        relation.get_accessor_name()
        for model in apps.get_app_config("leaderboard").get_models()
        for relation in model._meta.related_objects
        if relation.related_model._meta.app_label == "submissions"
    }
    assert "submissions" in upward
    uses = [
        f"{path.name}:{node.lineno}"
        for path in Path(leaderboard.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(path.read_bytes()))
        if isinstance(node, ast.Attribute) and node.attr in upward
    ]
    assert uses == []
