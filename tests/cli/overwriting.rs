//! No command replaces a file that it reads, and a study replaces none that it has not written.

use crate::harness::Lab;

/// The line of bash ends with status 2 and this message, and no file has changed.
#[track_caller]
fn refuses(lab: &Lab, line: &str, says: &str) {
    let before = lab.files(".");
    let errors = lab.shell(&format!("{{ {line}; }} 2>&1; test $? = 2"));
    assert!(errors.contains(says) && lab.files(".") == before, "{line}\n{errors}");
}

#[test]
fn an_input_is_no_output_under_any_of_its_names() {
    let lab = Lab::new("");
    lab.ok("train iris.csv --algorithm prior --out model.json");
    lab.write("summary.md", "dataset,a,b\nx,1,2\ny,3,5\n");
    lab.write("edges.csv", "a,b\na,c\n");
    lab.write("terms.csv", "x,terms\n1,b\n2,c\n");
    let made = rcgen::generate_simple_self_signed(["127.0.0.1".to_owned()]).unwrap();
    lab.write("cert.pem", made.cert.pem());
    lab.write("key.pem", made.signing_key.serialize_pem());
    lab.shell("ln iris.csv hard.csv && ln -s iris.csv soft.csv && ln model.json same.json");
    let iris = &eciton_data::catalog::matching("uci/iris")[0].files[0].path;
    lab.shell(&format!("mkdir uci && cp iris.csv {iris}"));
    for line in [
        "predict model.json - --out iris.csv < iris.csv",
        "predict model.json - --out soft.csv < hard.csv",
        "predict model.json /dev/stdin --out iris.csv < iris.csv",
        "predict model.json iris.csv --out hard.csv",
        "predict model.json iris.csv --out uci/../same.json",
        "predict model.json iris.csv >> iris.csv",
        "train - --algorithm prior --out iris.csv < iris.csv",
        "train terms.csv --hierarchy - --algorithm prior --out edges.csv < edges.csv",
        "train iris.csv --algorithm prior --listen 0 --tls-cert cert.pem --tls-key key.pem --out key.pem",
        &format!("train uci/iris --data-dir . --algorithm prior --out {iris}"),
        "data export - --to iris.csv < iris.csv",
        "export model.json --to same.json",
        "compare - --out . < summary.md",
    ] {
        refuses(&lab, &format!("eciton {line}"), "it is also an input");
    }
}
