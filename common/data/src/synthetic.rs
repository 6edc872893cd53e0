//! Generated datasets with planted structure, for tests, benchmarks and the shipped example.

use eciton_colony::{Seed, Stream};
use ndarray::Array2;

use crate::{Attribute, Cells, Classes, Dataset, Declared, Labels, Schema, Truth};

/// Every fourth attribute is nominal, and one cell in fifty is missing.
fn generate(
    rows: usize,
    width: usize,
    classes: Option<Classes>,
    seed: Seed,
    mut label: impl FnMut(&[f64], &mut Stream) -> Vec<u32>,
) -> Dataset {
    let attribute = |index: usize| Attribute {
        unit: None,
        name: format!("x{}", index + 1),
        values: (index % 4 == 3).then(|| ["a", "b", "c"].map(String::from).to_vec()),
    };
    let attributes: Vec<Attribute> = (0..width).map(attribute).collect();
    let mut random = seed.stream();
    let (mut cells, mut labels) = (Array2::zeros((rows, width)), Labels::default());
    for mut row in cells.rows_mut() {
        let truth: Vec<f64> = (0..width).map(|_| random.below(1000) as f64 / 1000.0).collect();
        labels.push(&label(&truth, &mut random));
        for ((cell, value), attribute) in row.iter_mut().zip(truth).zip(&attributes) {
            let value = if attribute.values.is_some() { (value * 3.0).floor() } else { value };
            *cell = if random.below(50) == 0 { f64::NAN } else { value };
        }
    }
    let schema = Schema::new(attributes, "class".into(), classes);
    Dataset::new(schema, Cells::Dense(cells), Truth::Classes(labels))
}

/// The class follows the first attribute, but for one row in ten.
pub fn flat(rows: usize, attributes: usize, classes: usize, seed: Seed) -> Dataset {
    let names = (0..classes).map(|class| format!("c{class:02}")).collect();
    generate(rows, attributes, Some(Classes::new(names, None)), seed, |truth, random| {
        vec![if random.below(10) == 0 { random.below(classes) } else { (truth[0] * classes as f64) as usize } as u32]
    })
}

/// The number follows the first attribute, jumps with the second, and has a little noise.
pub fn numeric(rows: usize, attributes: usize, seed: Seed) -> Dataset {
    let mut numbers = Vec::new();
    let dataset = generate(rows, attributes, None, seed, |truth, random| {
        numbers.push(10.0 * truth[0] + 5.0 * f64::from(truth[1 % truth.len()] > 0.5) + random.unit());
        Vec::new()
    });
    Dataset { truth: Truth::Numbers(numbers), ..dataset }
}

/// A tree of 3 + 9 + 27 classes. A row has one leaf that follows three attributes, and often another at random.
pub fn hierarchical(rows: usize, attributes: usize, seed: Seed) -> Dataset {
    let mut declared = Declared::default();
    for leaf in 0..27 {
        declared.path(&format!("{}/{}/{}", leaf / 9 + 1, leaf / 3 % 3 + 1, leaf % 3 + 1)).expect("within limits");
    }
    let classes = declared.build().expect("a tree has no cycle");
    let hierarchy = classes.hierarchy.clone().expect("it was built as one");
    generate(rows, attributes, Some(classes), seed, |truth, random| {
        let third = |index: usize| (truth[index % truth.len()] * 3.0) as usize;
        let top = third(0);
        let mut labels = vec![(12 + top * 9 + third(1 + top) * 3 + third(4)) as u32];
        labels.extend((random.below(3) == 0).then(|| 3 + random.below(36) as u32));
        hierarchy.close(&mut labels, &mut [false; 39]);
        labels
    })
}
