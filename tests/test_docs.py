import re

import pytest

from projects import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("patches/*/README.md")]
EXAMPLES = [
    pytest.param(code, id=page.name)
    for page in PAGES
    for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)
]


@pytest.mark.parametrize("code", EXAMPLES)
def test_the_examples_run(code):
    names = {}
    exec(code, names)
    assert names.keys() & {"xgboost", "steadyboost"}


def test_links_within_the_project_lead_somewhere():
    links = [
        page.parent / target
        for page in PAGES
        for target in re.findall(r"\]\((?!https:)([^)#]+)", page.read_text())
    ]
    assert links
    assert [link for link in links if not link.exists()] == []


def test_every_topic_has_a_readme():
    assert {page.parent for page in PAGES} > {p for p in ROOT.glob("patches/*") if p.is_dir()}
