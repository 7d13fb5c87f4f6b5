import sys

from projects import ROOT, run


def test_the_benchmarks_fill_their_tables():
    output = run(sys.executable, "-m", "benchmarks", "--quick", cwd=ROOT)
    rows = [line.strip("| ").split(" | ") for line in output.splitlines() if line.startswith("| ")]
    table = {row[0]: row for row in reversed(rows)}
    assert all(float(cell) > 0 for cell in table["gradient, reg:tweedie"][1:])
    assert all(float(cell) > 0 for cell in table["5,000 rows"][3:])
    assert all(float(cell) > 0 for cell in table["logistic"][2:-1])
    assert all(float(cell) > 0 for cell in table["5,000 x 5, squared error"][5:])
    assert all(float(cell) > 0 for cell in table["`split-screen`: evaluating splits"][2:])
    assert all(float(cell) > 0 for cell in table["2,000 rows"][2:])
    assert all(0.5 < float(cell) < 3 for cell in table["1,000 rows"][2:])
    assert all(float(cell) > 0 for cell in table["100 levels"][2:])
    assert all(float(cell) > 0 for cell in table["3,000"][1:])
    assert float(table["Defaults"][3]) == float(table["As stock"][3]) + 6
