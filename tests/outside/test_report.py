"""The report in Chromium and Firefox. With SCREENSHOTS set to a folder, the tests leave pictures there."""

import csv
import json
import math
import os
import re
import shutil
import subprocess
from collections import Counter
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import pytest
from browser import PAPER, faults, open_all, opened, pose
from conftest import ECITON, ROOT
from sklearn.metrics import confusion_matrix, f1_score

LONG = "A very long name, with WIDE CAPITALS, for_the_sixth_variant_of_the_method_that_never_breaks_WWWWWWWWWWWW"
NAMES = [
    "<script>document.title='run'</script>",
    "אלגוריתם 2 (חדש)",
    "خلية النمل",
    "蚁群算法的一个很长很长很长很长的名字",
    LONG,
]
FLAT, TREE, NUMBER = (
    "path = 'iris.csv'",
    "path = 'generated-hierarchy.arff'",
    "path = 'diabetes.csv'\ntask = 'regression'",
)
QUICK = "kind = 'ann-miner'\niterations = 4\nepochs = 20"


def study(datasets, algorithms):
    tables = [("dataset", datasets), ("algorithm", algorithms)]
    entries = [
        f"[[{table}]]\nname = {json.dumps(name)}\n{keys}\n" for table, each in tables for name, keys in each.items()
    ]
    return "[protocol]\nfolds = 3\n" + "".join(entries)


def kinds(*names):
    return {name: f"kind = '{name}'" for name in names}


STUDIES = {
    "flat": "keep = ['predictions']\n"
    + study(
        {name: f"path = '{name}.csv'" for name in ["wine", "iris", "breast-cancer"]},
        {**kinds("ant-miner", "clus-hmc", "prior"), "ann-miner": QUICK},
    ),
    "hierarchical": study({"generated": TREE}, kinds("hm-ant-miner-order", "clus-hmc", "prior")),
    "regression": study({"diabetes": NUMBER}, kinds("ant-miner-reg", "clus-hmc", "prior")),
    "mixed": study({"iris": FLAT, "generated": TREE, "diabetes": NUMBER}, kinds("clus-hmc", "prior")),
    "names": f"name = {json.dumps(NAMES[0])}\n"
    + study(
        dict(zip(NAMES, ["path = 'odd.csv'", TREE, NUMBER, "path = 'odd.csv'", TREE], strict=True)),
        {name: f"kind = 'clus-hmc'\nmin_rows = {4**number}" for number, name in enumerate(NAMES)},
    ),
    "odd-columns": study({"odd": "path = 'odd.csv'"}, {NAMES[1]: "kind = 'ant-miner'", LONG: QUICK}),
    "settings": study(
        {"wine": "path = 'wine.csv'"},
        {
            "ant-miner": "kind = 'ant-miner'\nevaporation = [0.0125, 0.125, 0.625]\nants = [2, 12]",
            "tuned": "kind = 'clus-hmc'\ntune = { min_rows = [1, 5, 25], f_test = [0, 0.05] }\ninner_folds = 2",
            "searched": "kind = 'clus-hmc'\nsearch = { min_rows = { from = 1, to = 40 } }\nsearch_evaluations = 12",
            "by quality": "kind = 'ant-miner'\nquality = ['variance', 'distance']",
        },
    ),
    "30-by-12": study(
        {f"dataset {number} of a long benchmark": f"path = 'part{number}.csv'" for number in range(30)},
        {f"clus-hmc with leaves of {rows} rows": f"kind = 'clus-hmc'\nmin_rows = {rows}" for rows in range(2, 38, 3)},
    ),
}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    """Holds each study's results under its name."""
    folder = tmp_path_factory.mktemp("studies")
    shutil.copytree(ROOT / "studies/data", folder, dirs_exist_ok=True)
    head, *rows = csv.reader((folder / "iris.csv").read_text().splitlines())
    classes = dict(zip(["setosa", "versicolor", "virginica"], [NAMES[0], NAMES[2], LONG], strict=True))
    tables = {
        f"part{number}": [head, *(row for at, row in enumerate(rows) if at % 30 != number)] for number in range(30)
    }
    tables["odd"] = [[*NAMES[1:], "class"], *([*row[:4], classes[row[4]]] for row in rows)]
    for name, table in tables.items():
        with open(folder / f"{name}.csv", "w", newline="") as out:
            csv.writer(out).writerows(table)
    for name, text in STUDIES.items():
        (folder / f"{name}.toml").write_text(text)
        subprocess.run([ECITON, "run", f"{name}.toml", "--out", name], cwd=folder, check=True)
    shutil.copytree(ROOT / "tests/samples/study-1", folder / "first-release")
    subprocess.run([ECITON, "report", "first-release"], cwd=folder, check=True)
    return folder


def cells(page, table):
    return page.locator(f"table#{table} tr").evaluate_all(
        "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"
    )


@pytest.mark.parametrize("name", [*STUDIES, "first-release"])
def test_nothing_is_cut_off_overlaps_or_is_too_small(browser, folder, name):
    views = {"wide": (1280, "screen", "light"), "phone": (375, "screen", "dark"), "print": (PAPER, "print", "dark")}
    with opened(browser, folder / name / "report.html") as (page, errors):
        # Thirty datasets look alike, and take long to measure.
        page.evaluate(
            "document.querySelectorAll('section > details:nth-of-type(n + 6)').forEach((own) => own.remove())"
        )
        open_all(page)
        for view, (width, media, scheme) in views.items():
            page.set_viewport_size({"width": width, "height": 900})
            pose(page, media, scheme)
            if "SCREENSHOTS" in os.environ:
                clip = {"x": 0, "y": 0, "width": width, "height": 7000}
                page.screenshot(
                    path=Path(os.environ["SCREENSHOTS"], f"{name}-{view}-{browser.browser_type.name}.png"),
                    full_page=True,
                    clip=clip,
                )
            assert faults(page, media) == [], view
            is_dark = page.evaluate("getComputedStyle(document.body).backgroundColor") != "rgb(255, 255, 255)"
            assert is_dark == (view == "phone")
        assert errors == []


def test_a_large_table_fits_a_screen_keeps_its_labels_in_view_and_is_printed_whole(browser, folder):
    with opened(browser, folder / "30-by-12/report.html") as (page, _):
        assert page.locator("table#summary").bounding_box()["width"] < 1280
        page.set_viewport_size({"width": 375, "height": 600})
        frame = page.locator("#summary-scroll")
        frame.evaluate("frame => frame.scrollTo(300, 300)")
        assert frame.evaluate("frame => [frame.scrollLeft, frame.scrollTop]") == [300, 300]
        heading, label = (frame.locator(part).last.bounding_box() for part in ["thead th", "tbody th"])
        assert abs(heading["y"] - frame.bounding_box()["y"]) < 1 and abs(label["x"] - frame.bounding_box()["x"]) < 1
        header = cells(page, "summary")[0]
        pose(page, "print")
        assert set(page.locator("#where > div thead th:visible").all_text_contents()) == set(header)


def test_names_stay_text_and_leave_their_neighbours_in_order(browser, folder):
    with opened(browser, folder / "names/report.html") as (page, _):
        assert page.title() == f"{NAMES[0]} · Eciton" and page.locator("script").count() == 1
        assert cells(page, "summary")[0][1:] == NAMES
        assert page.locator("#again pre").text_content() == STUDIES["names"]
        # Within a sentence, a name with a digit and a bracket reads as it does alone: from the right.
        places = """([element, name]) => {
            const texts = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
            while (!texts.nextNode().data.includes(name));
            const [range, start] = [new Range(), texts.currentNode.data.indexOf(name)];
            return [...name].map((_, at) => {
                range.setStart(texts.currentNode, start + at);
                range.setEnd(texts.currentNode, start + at + 1);
                return range.getBoundingClientRect().x;
            });
        }"""
        for where in ["#standings tbody th", "#where summary small"]:
            element = page.locator(where, has_text=NAMES[1]).first.element_handle()
            found = page.evaluate(places, [element, NAMES[1]])
            assert found == sorted(found, reverse=True)


def test_no_two_colours_are_alike_in_either_theme(browser, folder):
    with opened(browser, folder / "30-by-12/report.html") as (page, _):
        marks = page.locator("#best-figures svg").last.locator("path[transform]")
        for scheme in ["light", "dark"]:
            pose(page, "screen", scheme)
            fills = set(marks.evaluate_all("marks => marks.map(mark => getComputedStyle(mark).fill)"))
            colours = [[int(level) for level in re.findall(r"\d+", fill)] for fill in fills]
            assert len(colours) == 8 and min(math.dist(*pair) for pair in combinations(colours, 2)) > 60


def test_it_prints_with_everything_open_and_then_is_as_it_was(browser, folder):
    with opened(browser, folder / "flat/report.html") as (page, _):
        closed = page.locator("details:not([open])")
        before = closed.count()
        page.evaluate(
            "() => { window.print = () => (window.left = document.querySelectorAll('details:not([open])').length) }"
        )
        page.get_by_role("button", name="Print with everything open").click()
        page.evaluate("dispatchEvent(new Event('afterprint'))")
        assert page.evaluate("window.left") == 0 < before == closed.count()


def test_each_figure_is_a_pdf_with_its_text_and_its_font(folder):
    def read(program, *words):
        return subprocess.run([program, *words], cwd=folder, capture_output=True, text=True, check=True).stdout

    for svg in folder.glob("*/tables/*.svg"):
        assert "DejaVuSans" in read("pdffonts", svg.with_suffix(".pdf"))
    text = read("pdftotext", "30-by-12/tables/critical-difference.pdf", "-")
    assert all(f"leaves of {rows} rows" in " ".join(text.split()) for rows in range(2, 38, 3))
    about = read("pdfinfo", "30-by-12/tables/scores.pdf")
    assert re.search(r"Pages: +30\n", about) and re.search(r"Page size: +252 x", about)


def test_the_classes_have_the_scores_of_scikit_learn(browser, folder):
    rows = [row for path in folder.glob("flat/predictions/wine/ant-miner/*") for row in csv.DictReader(path.open())]
    truths = [row.pop("truth") for row in rows]
    guesses = [max(sorted(set(truths)), key=lambda name: float(row[name])) for row in rows]
    with opened(browser, folder / "flat/report.html") as (page, _):
        matrix = [[int(cell or 0) for cell in row[1:4]] for row in cells(page, "confusion-0-0")[1:]]
        assert matrix == confusion_matrix(truths, guesses).tolist()
        scores = zip(sorted(Counter(truths).items()), f1_score(truths, guesses, average=None), strict=True)
        assert [row[:3] for row in cells(page, "classes-0")[1:]] == [
            [name, str(n), f"{f1:.3f}"] for (name, n), f1 in scores
        ]


# Playwright can neither fetch Firefox's downloads nor turn its scripts off.
IN_CHROMIUM = pytest.mark.parametrize("browser", ["chromium"], indirect=True)


@IN_CHROMIUM
def test_it_is_sorted_and_saved_by_keyboard(browser, folder):
    with opened(browser, folder / "flat/report.html") as (page, errors):
        page.get_by_role("link", name="Running it again").focus()
        for key in ["Tab"] * 5 + ["Enter"]:
            page.keyboard.press(key)
        rising = [float(row[2]) for row in cells(page, "standings")[1:]]
        assert rising == sorted(rising) and page.locator("[aria-sort=ascending]").text_content() == "mean accuracy"
        page.keyboard.press("Space")
        assert [float(row[2]) for row in cells(page, "standings")[1:]] == rising[::-1]
        with page.expect_download() as download:
            page.get_by_role("button", name="Save as SVG").first.press("Enter")
        saved, own = map(ElementTree.parse, [download.value.path(), folder / "flat/tables/critical-difference.svg"])
        assert saved.getroot().get("width") == "336" and list(saved.getroot().itertext()) == list(
            own.getroot().itertext()
        )
        assert errors == []


@IN_CHROMIUM
def test_it_reads_with_scripts_off(browser, folder):
    with opened(browser, folder / "flat/report.html", java_script_enabled=False) as (page, _):
        assert "had the best mean rank" in page.locator("#verdict").inner_text() and page.locator("button").count() == 0
        page.locator("#summary").get_by_role("link", name="iris").press("Enter")
        assert page.locator("#classes-1").is_visible()
        for part in ["#models-1", "#model-1-0"]:
            if page.locator(part).get_attribute("open") is None:
                page.locator(f"{part} > summary").press("Enter")
        assert "OTHERWISE" in page.locator("#model-1-0 pre").inner_text()
        assert "THEN setosa" in page.locator("#rules-1-0").inner_text()


@pytest.mark.parametrize(
    ("style", "fault"),
    [
        ("svg text { font-size: 30px }", "cut off"),
        ("svg text { letter-spacing: 12px }", "overlap"),
        (".figures svg { max-width: 200px }", "a label is small"),
        ("td { font-size: 9px }", "text is small"),
        ("h1 { width: 2000px }", "sideways"),
        ("body { background: #333 }", "faint"),
    ],
)
def test_a_planted_fault_is_found(browser, folder, style, fault):
    with opened(browser, folder / "regression/report.html") as (page, _):
        page.add_style_tag(content=style)
        assert any(fault in found for found in faults(page))
