"""Annotations against goatools, and Fmax and Smin against CAFA's evaluator, on yeast genes and a whole Gene Ontology."""

import csv
import gzip
import json
import math
import random
from pathlib import Path

import pytest
from cafaeval.evaluation import cafa_eval
from conftest import ROOT
from goatools.anno.gaf_reader import GafReader
from goatools.obo_parser import GODag

GO = ROOT.parent / "shared/data/go"
ASPECTS = {"bp": "biological_process", "mf": "molecular_function", "cc": "cellular_component"}


@pytest.fixture
def terms(eciton):
    """Each gene's terms, and each term with its ancestors. Only those are in `used.obo`, which the peers read quickly."""
    text = gzip.decompress((GO / "go-2013.obo.gz").read_bytes()).decode()
    Path("go.obo").write_text(text)
    dag, genes = GODag("go.obo", optional_attrs={"relationship"}, prt=None), {}
    for gene, term in list(csv.reader((GO / "gene2go.tsv").read_text().splitlines(), delimiter="\t"))[1:]:
        genes.setdefault(gene, set()).add(term)

    def parents(term):
        above = dag[term].parents | dag[term].relationship.get("part_of", set())
        return {parent.id for parent in above if parent.namespace == dag[term].namespace}

    def closed(term):
        return {dag[term].id}.union(*map(closed, parents(term)))

    above = {term: closed(term) for term in set().union(*genes.values())}
    used = {term: parents(term) for term in set().union(*above.values())}
    stanza = "[Term]\nid: {}\nname: a term\nnamespace: {}\n{}\n".format
    stanzas = [stanza(term, dag[term].namespace, "".join(f"is_a: {up}\n" for up in own)) for term, own in used.items()]
    Path("used.obo").write_text("".join(stanzas))
    return {gene: set().union(*map(above.get, own)) for gene, own in genes.items()}, used


@pytest.mark.parametrize(
    ("kind", "roots"),
    [("rule-committee --set members=30", []), ("clus-hmc", []), ("clus-sc --set f_test=0.05", ["--go-roots"])],
)
def test_fmax_and_smin_are_those_of_cafaeval(eciton, terms, kind, roots):
    genes, parents = terms
    header, *rows = (GO / "expression.csv").read_text().splitlines(keepends=True)
    parts = {"train": rows[1::3] + rows[2::3], "test": rows[::3]}
    for name, own in parts.items():
        Path(f"{name}.csv").write_text("".join([header, *own]))
    train, test = ([gene for row in own if (gene := row.split(",")[0]) in genes] for own in parts.values())
    files = ["--annotations", GO / "gene2go.tsv", "--hierarchy", "go.obo"]
    eciton("train", "train.csv", *files, "--algorithm", *kind.split(), "--out", "model.json")
    ours = json.loads(eciton("evaluate", "model.json", "test.csv", *files, *roots, "--json"))

    eciton("export", "model.json", "--to", "weights.ia")
    for term, bits in map(str.split, Path("weights.ia").read_text().splitlines()):
        among = [genes[gene] for gene in train if (parents[term] or {term}) <= genes[gene]]
        assert float(bits) == pytest.approx(math.log2(len(among) / sum(term in own for own in among)))

    Path("submissions").mkdir()
    eciton("predict", "model.json", "test.csv", "--id", "gene", "--cafa", "--out", "submissions/ours.tsv")
    if roots:
        # A submission has no roots.
        predicted = csv.DictReader(eciton("predict", "model.json", "test.csv", "--id", "gene").splitlines())
        tops = [term for term, own in parents.items() if not own]
        with open("submissions/ours.tsv", "a") as submission:
            submission.writelines(f"{row['gene']}\t{top}\t{row[top]}\n" for row in predicted for top in tops)
    Path("truth.tsv").write_text("".join(f"{gene}\t{term}\n" for gene in test for term in genes[gene]))
    curves, _ = cafa_eval("used.obo", "submissions", "truth.tsv", ia="weights.ia", no_orphans=not roots)
    for short, name in ASPECTS.items():
        theirs = curves.xs(name, level="ns")
        assert ours[f"fmax_{short}"] == pytest.approx(theirs["f"].max(), abs=1e-6)
        assert ours[f"smin_{short}"] == pytest.approx(theirs["s_w"].min(), abs=1e-6)


@pytest.mark.parametrize(
    ("flags", "aspects", "options"),
    [
        ([], ["BP", "MF", "CC"], {"ev_exclude": {"IEA"}}),
        (["--aspect", "P,C", "--evidence", "IDA"], ["BP", "CC"], {"ev_include": {"IDA"}}),
    ],
)
def test_a_gaf_file_gives_the_annotations_that_goatools_finds(eciton, flags, aspects, options):
    draw, lines = random.Random(1), ["!gaf-version: 2.2\n"]
    for _ in range(600):
        gene, term = draw.randrange(100), draw.randrange(30)
        qualifier = draw.choice(["enables", "NOT|enables", "contributes_to"])
        cells = ["DB", f"P{gene}", f"g{gene}", qualifier, f"GO:{term:07}", "PMID:1", draw.choice(["IDA", "IEA", "ND"])]
        cells += ["", "PFC"[term % 3], "a name", "", "protein", "taxon:9606", "20200101", "DB", "", ""]
        lines.append("\t".join(cells) + "\n")
    Path("genes.gaf").write_text("".join(lines))
    Path("genes.csv").write_text("gene,size\n" + "".join(f"P{gene},{gene}\n" for gene in range(100)))
    eciton("data", "export", "genes.csv", "--annotations", "genes.gaf", *flags, "--to", "read.csv")
    rows = csv.DictReader(Path("read.csv").read_text().splitlines())
    ours = {(f"P{row['size']}", term) for row in rows for term in row["annotations"].split("@")}
    found = [GafReader("genes.gaf", prt=None).get_id2gos(aspect, prt=None, **options) for aspect in aspects]
    assert len(ours) > 50 and ours == {(gene, term) for each in found for gene, own in each.items() for term in own}
