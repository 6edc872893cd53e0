//! The networks of versions 1 to 7, which left out an input's `factor` if it was 1. All but `hm-network` had their
//! model under the key `networks`, and that had one network and no embeddings.

use serde_json::{Value, json};

use crate::any_model::Encoded;

pub(super) const KINDS: [&str; 4] = ["ann-miner", "mlp", "ann-committee", "hm-network"];

pub(super) fn model(encoded: Encoded<'_>) -> serde_json::Result<Encoded<'_>> {
    let Encoded::Json(text) = &encoded else { return Ok(encoded) };
    let mut model: Value = serde_json::from_str(text)?;
    if let Some(inner) = model.get_mut("networks") {
        model = inner.take();
    }
    for input in model.get_mut("encoding").and_then(Value::as_array_mut).into_iter().flatten() {
        if let Some(Value::Object(number)) = input.get_mut("number") {
            number.entry("factor").or_insert(1.0.into());
        }
    }
    if let Some(old) = model.as_object_mut()
        && let Some(layers) = old.remove("layers")
    {
        let [encoding, classes] = ["encoding", "classes"].map(|key| old.remove(key));
        old.insert("reader".into(), json!({ "encoding": encoding, "embeddings": [] }));
        old.insert("members".into(), json!([{ "table": null, "layers": layers }]));
        old.insert("outputs".into(), json!({ "shares": classes }));
        if let Some(Value::Object(recipe)) = old.get_mut("recipe") {
            recipe.insert("embedding_decay".into(), 0.into());
        }
    }
    Ok(Encoded::Json(model.to_string().into()))
}
