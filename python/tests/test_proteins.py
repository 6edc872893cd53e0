"""Sequences, joins and hits: the page with a real DIAMOND, and the same answers as the command's."""

import os
import random
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import ROOT, command, saved, trained
from sklearn.model_selection import cross_val_predict

import eciton

pytestmark = pytest.mark.filterwarnings("ignore::eciton.Notice")
LETTERS = "ACDEFGHIKLMNPQRSTVWY"
KEYS = {"annotations": "goa.gaf", "hierarchy": "go-basic.obo"}
FLAGS = ["--annotations", "goa.gaf", "--hierarchy", "go-basic.obo"]


@pytest.fixture
def embeddings():
    """Writes 96 proteins of 12 families, each with its term and its domain. The last 24 are annotated only later."""
    draw = random.Random(1)
    founders = [draw.choices(LETTERS, k=120) for _ in range(12)]
    terms = "".join(f"[Term]\nid: GO:{own:07}\nname: role {own}\nis_a: GO:0003674\n\n" for own in range(12))
    Path("go-basic.obo").write_text(f"[Term]\nid: GO:0003674\nname: molecular_function\n\n{terms}")
    fasta, lines, domains = "", [], "protein\tdomain\n"
    for own in range(96):
        sequence = "".join(draw.choice(LETTERS) if draw.random() < 0.35 else letter for letter in founders[own % 12])
        fasta += f">sp|P{own}|A_YEAST a protein\n{sequence[:60]}\n{sequence[60:]}\n"
        lines.append(
            f"DB\tP{own}\tg{own}\tenables\tGO:{own % 12:07}\tPMID:1\tIDA\t\tF\t\t\tprotein\ttaxon:1\t20200101\tDB\n"
        )
        domains += f"P{own}\tIPR{own % 12:06}\nP{own}\tIPR{100 + own:06}\n"
    Path("proteins.fasta").write_text(fasta)
    Path("domains.tsv").write_text(domains)
    Path("goa.gaf").write_text("".join(lines[:72]))
    Path("goa-later.gaf").write_text("".join(lines))
    return {f"P{own}": np.random.default_rng(own).normal(own % 12, size=8).astype(np.float32) for own in range(96)}


@pytest.fixture
def hits(embeddings):
    pairs = ((one, other) for one in range(96) for other in range(one % 12, 96, 12))
    Path("hits.tsv").write_text("".join(f"P{a}\tP{b}\t40\t9\t0\t0\t1\t9\t1\t9\t0.0\t{50 + b}\n" for a, b in pairs))


def test_the_page_goes_from_sequences_to_ranked_terms(embeddings):
    page, said, names = (ROOT / "docs/protein-function.md").read_text(), "", {"embeddings": embeddings}
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}
    for language, text in re.findall(r"^```(\w+)\n(.*?)^```", page, re.MULTILINE | re.DOTALL):
        if language == "toml":
            Path("function.toml").write_text(text)
        elif language == "sh":
            done = subprocess.run(["sh", "-ec", text], env=environment, capture_output=True, text=True, check=False)
            assert done.returncode == 0, done.stderr
            said += done.stdout + done.stderr
        elif language == "python":
            exec(text, names)  # noqa: S102
    assert "72 of 96 rows match" in said and "first annotations: 24 rows" in said and "IF " in said
    terms = pd.read_csv("terms.csv", index_col="protein")
    for table in [terms, pd.read_csv("joined.csv", index_col="protein")]:
        for own, first in table.groupby(level=0).head(1).tail(24).iterrows():
            assert int(own[1:]) % 12 == int(first["class"][3:]) == int(first["evidence"][1:]) % 12
    assert "GO:0000000" not in set(terms.loc[["P0"], "class"])
    ours = names["terms"].reset_index(drop=True).fillna({"evidence": ""})
    pd.testing.assert_frame_equal(
        ours, terms.reset_index(drop=True).fillna({"evidence": ""}), check_dtype=False, rtol=1e-12
    )
    scores = pd.read_csv("results/function/summary.csv", index_col="dataset")
    assert scores.loc["later", "blend"] > 0.95 and scores.loc["later", "prior"] < 0.3
    assert "P95\tGO:0000011\t" in Path("submission.tsv").read_text()


def test_embeddings_as_parquet_and_domains_give_the_commands_model(embeddings, hits):
    pd.DataFrame({"esm": embeddings.values()}, index=list(embeddings)).to_parquet("embeddings.parquet")
    keys = {"join": ["embeddings.parquet", "domains.tsv"], "hits": "hits.tsv"}
    flags = ["--join", "embeddings.parquet", "--join", "domains.tsv", "--hits", "hits.tsv"]
    X, y = eciton.read("proteins.fasta", sparse=True, **KEYS, **keys)
    assert X.shape == (72, 421 + 8 + 12 + 96) and X.loc["P1", "domain{IPR000001}"] == 1
    model = eciton.BlendClassifier(parts=["clus-hmc", "neighbours"]).fit(X, y)
    assert saved(model) == trained("blend", "proteins.fasta", *FLAGS, *flags, "--set", "parts=clus-hmc,neighbours")

    Path("domains.tsv").write_text("protein\tdomain\nP95\tIPR000011\nP94\tIPR999999\n")
    command("predict", "theirs.json", "proteins.fasta", *flags, "--out", "theirs.parquet")
    ours = eciton.load("theirs.json").predict_proba(model.read("proteins.fasta", **keys))
    assert np.array_equal(ours, pd.read_parquet("theirs.parquet")[list(model.classes_)])


def test_hits_follow_the_rows_through_scikit_learn_and_are_never_forgotten(hits):
    X, y = eciton.read("proteins.fasta", hits="hits.tsv", **KEYS)
    assert (cross_val_predict(eciton.NeighboursClassifier(), X, y, cv=3) == y).all(axis=None)
    model = eciton.NeighboursClassifier().fit(X, y)
    with pytest.warns(eciton.Notice, match="trained on 72 of the 72 rows"):
        model.evaluate(X, y)
    later, truth = eciton.read("proteins.fasta", hits="hits.tsv", test_annotations="goa-later.gaf", part="test", **KEYS)
    assert list(later.index) == [f"P{own}" for own in range(72, 96)] and model.evaluate(later, truth)["fmax"] == 1
    Path("other.gaf").write_text(Path("goa.gaf").read_text().replace("GO:0000011", "GO:0000010"))
    lacking = eciton.read("proteins.fasta", hits="hits.tsv", **KEYS | {"annotations": "other.gaf"})
    assert 0.5 < eciton.NeighboursClassifier().fit(*lacking).score(later, truth) < 0.9
    with pytest.warns(eciton.Notice, match="leaves nothing out"):
        model.top(later, known=y)
    del later.attrs["hits"]
    for call in [model.predict, model.top, lambda X: model.evaluate(X, truth)]:
        with pytest.raises(ValueError, match="needs `hits`"):
            call(later)
