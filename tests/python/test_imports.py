"""What the package may take from XGBoost."""

import ast

from projects import ROOT

# The two exceptions are explained where they are used.
ALLOWED = {"xgboost.data.PandasTransformed", "self._Booster"}
PUBLIC_MODULES = {"xgboost", "xgboost.callback", "xgboost.core", "xgboost.sklearn"}


def private_names(source):
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.ImportFrom) and str(node.module).startswith("xgboost"):
            for alias in node.names:
                if node.module not in PUBLIC_MODULES or alias.name.startswith("_"):
                    yield f"{node.module}.{alias.name}"
        elif isinstance(node, ast.Attribute) and node.attr.startswith("_"):
            name = ast.unparse(node)
            if name.startswith(("xgboost.", "booster.", "self._Booster")) and "__" not in name:
                yield name


def test_it_uses_only_the_public_names_of_xgboost():
    files = (ROOT / "python/steadyboost").rglob("*.py")
    assert {name for file in files for name in private_names(file.read_text())} == ALLOWED
