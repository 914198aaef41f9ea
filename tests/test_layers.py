"""import-linter sees imports. A reverse relation reaches a layer above without one."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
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


@pytest.mark.parametrize(
    ("code", "unwanted"),
    [
        ("import django; django.setup(); import leaderboard.config.urls", "scipy"),
        ("import submissions.queue.child, submissions.jobs.examining", "leaderboard.models"),
    ],
)
def test_long_lived_processes_load_no_large_package_that_they_may_never_use(code, unwanted):
    program = f"{code}; import sys; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert unwanted not in loaded.stdout.split()
