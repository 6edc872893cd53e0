//! The three aspects of the Gene Ontology.

use crate::{Classes, Target};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::EnumString, strum::VariantNames)]
#[strum(ascii_case_insensitive)]
pub enum Aspect {
    #[strum(to_string = "P", serialize = "BP", serialize = "BPO", serialize = "biological_process")]
    Process,
    #[strum(to_string = "F", serialize = "MF", serialize = "MFO", serialize = "molecular_function")]
    Function,
    #[strum(to_string = "C", serialize = "CC", serialize = "CCO", serialize = "cellular_component")]
    Component,
}

impl Aspect {
    pub const ALL: [Self; 3] = [Self::Process, Self::Function, Self::Component];

    /// The aspect whose root has this name, with or without its colon.
    fn of_root(name: &str) -> Option<Self> {
        match name.strip_prefix("GO")?.trim_start_matches([':', '_']) {
            "0008150" => Some(Self::Process),
            "0003674" => Some(Self::Function),
            "0005575" => Some(Self::Component),
            _ => None,
        }
    }
}

impl Classes {
    /// Whether a class is one of the three roots of the Gene Ontology.
    pub fn is_go_root(&self, class: usize) -> bool {
        Aspect::of_root(&self.names[class]).is_some() && self.target() == Target::Hierarchy
    }

    /// For each class, the aspect whose root it is, or lies below. Without a hierarchy under the roots, none has one.
    pub fn aspects(&self) -> Vec<Option<Aspect>> {
        let mut aspects: Vec<Option<Aspect>> = Vec::with_capacity(self.names.len());
        for (class, name) in self.names.iter().enumerate() {
            let inherited = self.parents(class).iter().find_map(|&parent| aspects[parent as usize]);
            aspects.push(Aspect::of_root(name).or(inherited));
        }
        if (0..aspects.len()).all(|class| self.parents(class).is_empty()) {
            aspects.fill(None);
        }
        aspects
    }
}
