import re

import pytest
from matplotlib import pyplot

from openml_stand_in import serve
from portfolios import french_look_alike
from projects import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md"), *ROOT.glob("patches/*/README.md")]
EXAMPLES = {
    page.name: "".join(blocks)
    for page in PAGES
    if (blocks := re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
}


@pytest.mark.parametrize("page", EXAMPLES)
def test_the_examples_of_a_page_run_in_order(page, monkeypatch, tmp_path):
    policies, claims = french_look_alike()
    monkeypatch.chdir(tmp_path)
    names = {}
    with serve(monkeypatch, tmp_path, {41214: (policies, None), 41215: (claims, None)}):
        exec(EXAMPLES[page], names)
    pyplot.close("all")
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
