//! The names of metrics, and which way is better.

use eciton_colony::choices;

choices! {
    pub enum Metric {
        Accuracy = "accuracy",
        BalancedAccuracy = "balanced_accuracy",
        MacroF1 = "macro_f1",
        RocAuc = "roc_auc",
        LogLoss = "log_loss",
        Auprc = "auprc",
        AveragePrecision = "average_precision",
        AuprcClus = "auprc_clus",
        AuprcMacro = "auprc_macro",
        AuprcWeighted = "auprc_weighted",
        HierarchicalF = "hierarchical_f",
        Connections = "connections",
        Rules = "rules",
        Terms = "terms",
        Leaves = "leaves",
        Iterations = "iterations",
    }
}

impl Metric {
    pub fn main(hierarchical: bool) -> Self {
        if hierarchical { Self::Auprc } else { Self::Accuracy }
    }

    /// Whether it counts something, as opposed to scoring predictions.
    pub fn is_count(self) -> bool {
        self >= Self::Connections
    }

    pub fn higher_is_better(self) -> bool {
        !self.is_count() && self != Self::LogLoss
    }

    pub fn applies_to(self, hierarchical: bool) -> bool {
        self.is_count() || hierarchical == (self >= Self::Auprc)
    }
}
