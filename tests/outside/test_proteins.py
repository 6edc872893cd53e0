"""Real proteins with DIAMOND's hits, and two releases of annotations against CAFA's evaluator."""

import csv
import gzip
import json
import random
import re
import subprocess
from pathlib import Path

import pytest
from cafaeval.evaluation import cafa_eval
from conftest import ROOT

PROTEINS = ROOT.parent / "shared/data/proteins"
ASPECTS = {
    "bp": ("P", "biological_process", 8150),
    "mf": ("F", "molecular_function", 3674),
    "cc": ("C", "cellular_component", 5575),
}
EXPERIMENTAL = ["EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP"]


@pytest.mark.parametrize(("aspect", "least"), [("mf", 0.63), ("cc", 0.66)])
def test_a_blend_with_the_pages_hits_reaches_its_fmax(eciton, aspect, least):
    text = gzip.decompress((PROTEINS / f"{aspect}.fasta.gz").read_bytes()).decode()
    proteins = [f">{own}" for own in text.split(">")[1:]]
    Path("proteins.fasta").write_text(text)
    Path("test.fasta").write_text("".join(proteins[::3]))
    Path("train.fasta").write_text("".join(own for place, own in enumerate(proteins) if place % 3))
    command = re.search(
        r"^diamond .*?[^\\]$", (ROOT / "docs/protein-function.md").read_text(), re.MULTILINE | re.DOTALL
    )
    subprocess.run(command[0], shell=True, check=True)
    files = [
        "--hits",
        "hits.tsv",
        "--annotations",
        PROTEINS / f"{aspect}.tsv.gz",
        "--hierarchy",
        PROTEINS / f"{aspect}.obo.gz",
    ]
    eciton("train", "train.fasta", *files, "--algorithm", "blend", "--out", "model.eciton")
    assert json.loads(eciton("evaluate", "model.eciton", "test.fasta", *files, "--json"))["fmax"] >= least


@pytest.fixture
def releases(eciton):
    """Writes 300 proteins in 30 families. Returns each release's lines: a protein, a qualifier, a term, its evidence, its aspect."""
    draw, stanzas, terms = random.Random(1), [], {}
    for letter, namespace, root in ASPECTS.values():
        own = terms[letter] = [f"GO:{root + 100 * number:07}" for number in range(15)]
        for number, term in enumerate(own):
            parent = f"is_a: {own[(number - 1) // 2]}\n" if number else ""
            stanzas.append(f"[Term]\nid: {term}\nname: a term\nnamespace: {namespace}\n{parent}\n")
    Path("go.obo").write_text("".join(stanzas))
    sequences = (f">sp|P{own}|A_YEAST\n{''.join(draw.choices('KLMPQ', k=40))}\n" for own in range(300))
    Path("proteins.fasta").write_text("".join(sequences))
    pairs = ((one, other) for one in range(300) for other in range(one % 30, 300, 30))
    hit = "P{}\tP{}\t40\t40\t0\t0\t1\t40\t1\t40\t1e-9\t{}\n".format
    Path("hits.tsv").write_text("".join(hit(*pair, draw.randrange(30, 200)) for pair in pairs))

    def line():
        protein, letter = draw.randrange(300), draw.choice("PFC")
        term = terms[letter][1 + (protein % 30 if draw.random() < 0.7 else draw.randrange(14)) % 14]
        evidence = draw.choice([draw.choice(EXPERIMENTAL)] * 3 + ["IEA", "IEA", "ISS", "IBA", "TAS"])
        return f"P{protein}", draw.choice(["enables"] * 9 + ["NOT|enables"]), term, evidence, letter

    earlier = [line() for _ in range(800)]
    both = {"earlier": earlier, "later": earlier[20:] + [line() for _ in range(1500)]}
    cells = "DB\t{0}\t{0}\t{1}\t{2}\tPMID:1\t{3}\t\t{4}\t\t\tprotein\ttaxon:1\t20200101\tDB\t\t\n".format
    for name, lines in both.items():
        Path(f"{name}.gaf").write_text("!gaf-version: 2.2\n" + "".join(cells(*own) for own in lines))
    return both.values()


@pytest.mark.parametrize("aspects", ["PFC", "F"])
def test_a_later_release_is_scored_as_cafa_does(eciton, releases, aspects):
    def experimental(lines):
        return {
            (own[0], own[2]) for own in lines if own[3] in EXPERIMENTAL and "NOT" not in own[1] and own[4] in aspects
        }

    earlier, later = map(experimental, releases)
    studied = {protein for protein, _ in earlier}
    truth = sorted((protein, term) for protein, term in later if protein not in studied)
    Path("truth.tsv").write_text("".join(f"{protein}\t{term}\n" for protein, term in truth))

    keys = {"hits": "hits.tsv", "annotations": "earlier.gaf", "test_annotations": "later.gaf", "hierarchy": "go.obo"}
    keys |= {"aspect": aspects} if len(aspects) == 1 else {}
    flags = [word for key, value in keys.items() for word in ("--" + key.replace("_", "-"), value)]
    dataset = "".join(f"{key} = '{value}'\n" for key, value in keys.items())
    Path("study.toml").write_text(f"[[dataset]]\npath = 'proteins.fasta'\n{dataset}[[algorithm]]\nkind = 'neighbours'")
    eciton("run", "study.toml", "--out", "out")
    ours = {
        row["metric"]: float(row["value"]) for row in csv.DictReader(Path("out/results.csv").read_text().splitlines())
    }

    eciton("train", "proteins.fasta", *flags, "--algorithm", "neighbours", "--out", "model.json")
    voters = json.loads(Path("model.json").read_text())["model"]["voters"]["proteins"]
    assert {voter["name"] for voter in voters} == studied
    evaluated = json.loads(eciton("evaluate", "model.json", "proteins.fasta", *flags, "--json"))
    assert all(ours[metric] == pytest.approx(evaluated[metric]) for metric in ["fmax", "smin", "auprc"])

    Path("submissions").mkdir()
    eciton("predict", "model.json", "proteins.fasta", "--hits", "hits.tsv", "--cafa", "--out", "submissions/ours.tsv")
    eciton("export", "model.json", "--to", "weights.ia")
    curves, _ = cafa_eval("go.obo", "submissions", "truth.tsv", ia="weights.ia", no_orphans=True)
    for short, (letter, namespace, _) in ASPECTS.items():
        assert (f"fmax_{short}" in ours) == (letter in aspects)
        if letter in aspects:
            theirs = curves.xs(namespace, level="ns")
            assert ours[f"fmax_{short}"] == pytest.approx(theirs["f"].max(), abs=1e-6)
            assert ours[f"smin_{short}"] == pytest.approx(theirs["s_w"].min(), abs=1e-6)
