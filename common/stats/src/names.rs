//! What the name of a metric says of it, as people and other programs spell such names.

use eciton_data::words::parts;

use crate::{Better, Metric};

/// Words that make a lower value the better. A phrase is written without its spaces.
/// A longer one goes before those within it, so that
/// `explained_variance` is no variance.
const LOWER: &str = "error err loss cost regret risk penalty residual deviance deviation distance dist divergence \
    variance perplexity ppl entropy crossentropy xent logloss mlogloss merror nll nlpd bce ce hinge huber pinball \
    hamming brier mse rmse rrmse nrmse nmse rmsd msd mae nmae medae mdae mad mape mdape smape wape wmape mase msle \
    rmsle rmspe rmsse mspe sse rss rae rrse rse crps ece aic aicc bic wer cer eer ber fpr fnr fdr fid kl kld smin \
    misclassification misclassified mistake failure falsepositive falsenegative falsealarm falsediscovery missrate \
    coverageerror daviesbouldin inertia rank gap drop degradation makespan tourlength \
    time runtime walltime cputime traintime fittime wallclock timing duration elapsed latency cpu second sec \
    ms msec millisecond minute hour size memory mem ram byte kb mb gb kib mib gib flop energy complexity length depth \
    node leaf leaves rule term condition connection parameter param layer epoch iteration iter evaluation";
/// Words that make a higher value the better.
const HIGHER: &str = "accuracy acc bacc precision recall sensitivity specificity auc auroc aucroc rocauc roc auprc \
    aupr aucpr prauc ap map f1 f2 fbeta fscore fmeasure fmax mcc matthews kappa gmean jaccard iou miou dice r2 r² \
    rsquared rsq explainedvariance varianceexplained correlation corr pearson spearman kendall ndcg dcg mrr \
    reciprocalrank rankcorrelation rankingaverageprecision bleu rouge meteor psnr ssim tpr tnr ppv npv truepositive truenegative predictivevalue \
    negativepredictivevalue likelihood loglikelihood loglik elbo reward return profit utility lift success win \
    correct hit hitrate silhouette ari nmi mutualinfo concordance cindex hypervolume throughput speed fps";
/// These make a higher value the better whatever stands beside them, as in `error_reduction` and `rows_per_second`.
const GAINS: &str = "d2 skill speedup reduction improvement gain saving persecond persec";
/// These turn the rest round, as in scikit-learn's `neg_log_loss`.
const NEGATIONS: &str = "neg negative negated minus";
/// These say nothing of what is measured.
const FILLERS: &str = "test testing train training val valid validation cv oob mean avg average median total score \
    value rate pct percent result table summary comparison dataset data set name by per of in all final model n num \
    number count fit predict prediction classification regression squared absolute root relative log wide long";

/// Other names of Eciton's metrics, and of those that are often mistaken for them.
const ALIASES: [(&str, &str); 8] = [
    ("accuracy", "acc"),
    ("balanced_accuracy", "bacc balancedacc"),
    ("macro_f1", "f1macro"),
    ("roc_auc", "auc auroc aucroc"),
    ("rrmse", "rrse"),
    ("rmse", "rootmeansquarederror rootmeansquareerror"),
    ("mae", "meanabsoluteerror"),
    ("mse", "meansquarederror meansquareerror"),
];

/// Whether a list has the word, or its singular.
fn has(list: &str, word: &str) -> bool {
    list.split(' ')
        .any(|own| word.strip_prefix(own).is_some_and(|rest| rest.is_empty() || rest == "s" && own.len() > 2))
}

#[derive(Clone, Copy, PartialEq)]
enum Sense {
    Way(Better),
    Gain,
    Negation,
    Filler,
    Unknown,
}

fn sense(word: &str) -> Option<Sense> {
    let lists = [
        (LOWER, Sense::Way(Better::Lower)),
        (HIGHER, Sense::Way(Better::Higher)),
        (GAINS, Sense::Gain),
        (NEGATIONS, Sense::Negation),
        (FILLERS, Sense::Filler),
    ];
    lists.into_iter().find(|(list, _)| has(list, word)).map(|(_, sense)| sense)
}

/// Of a word that is in no list as it stands, such as `top5`, `testerror` or `2024`.
fn sense_of_compound(word: &str) -> Sense {
    let bare = word.trim_end_matches(|letter: char| letter.is_ascii_digit());
    let after_filler = || FILLERS.split(' ').filter(|own| own.len() > 2).find_map(|own| sense(bare.strip_prefix(own)?));
    let by_ending = || ["error", "loss", "accuracy"].into_iter().find(|end| bare.ends_with(end)).and_then(sense);
    if bare.is_empty() {
        Sense::Filler
    } else {
        sense(bare).or_else(after_filler).or_else(by_ending).unwrap_or(Sense::Unknown)
    }
}

fn senses(name: &str) -> Vec<Sense> {
    // A name is short. The bound keeps a cell of prose cheap.
    let (words, mut senses, mut at) = (parts(&String::from_iter(name.chars().take(200))), Vec::new(), 0);
    while at < words.len() {
        let phrase = |count: usize| Some((sense(&words.get(at..at + count)?.concat())?, count));
        let (sense, count) = (1..=3).rev().find_map(phrase).unwrap_or_else(|| (sense_of_compound(&words[at]), 1));
        senses.push(sense);
        at += count;
    }
    senses
}

impl Better {
    /// `None` if the name does not say, or says both, as `time_to_accuracy` does.
    pub fn of_name(name: &str) -> Option<Self> {
        if let Some(known) = Metric::known().find(|known| known.name().eq_ignore_ascii_case(name)) {
            return Some(known.better());
        }
        let bare = name.to_lowercase().replace([' ', '_'], "");
        for (way, marks) in [(Self::Lower, ["↓", "lowerisbetter"]), (Self::Higher, ["↑", "higherisbetter"])] {
            if marks.iter().any(|mark| bare.contains(mark)) {
                return Some(way);
            }
        }
        let senses = senses(name);
        let is_rate = ["/s", "/sec", "/second"].iter().any(|unit| bare.trim_end_matches(')').ends_with(unit));
        let way = match [Self::Lower, Self::Higher].map(|way| senses.contains(&Sense::Way(way))) {
            // `time/s` is a time in seconds, and `rows/s` a rate.
            [false, _] if is_rate => Self::Higher,
            _ if senses.contains(&Sense::Gain) => Self::Higher,
            [true, false] => Self::Lower,
            [false, true] => Self::Higher,
            _ => return None,
        };
        // `recall_negative` is of the negative class, so only a negation before the metric counts.
        let mut before = senses.iter().take_while(|sense| !matches!(sense, Sense::Way(_)));
        let is_turned = before.any(|&sense| sense == Sense::Negation)
            || ["-", "1-", "100-"].iter().any(|start| bare.replace('−', "-").starts_with(start));
        Some(if is_turned == (way == Self::Lower) { Self::Higher } else { Self::Lower })
    }

    /// Reads the way from text that may be about something else, such as a file's name. All its words must be of
    /// metrics: `test-errors` says which way is better, and `time-series` does not.
    pub fn of_hint(text: &str) -> Option<Self> {
        let is_marked = text.contains(['↓', '↑']) || text.to_lowercase().contains("is better");
        Self::of_name(text).filter(|_| is_marked || !senses(text).contains(&Sense::Unknown))
    }
}

impl Metric {
    /// The metric that another table means by a name such as `Test Acc.`, if it is one that can be told from others.
    pub fn spelled(name: &str) -> Option<Self> {
        let words = parts(name);
        let of = |words: &[String]| {
            let joined = words.concat();
            let alias = || ALIASES.iter().find(|(own, others)| *own == joined || has(others, &joined));
            let known = Self::known().find(|known| known.name().replace('_', "") == joined);
            known.or_else(|| Some(Self::named(alias()?.0)))
        };
        let is_aside = |word: &&String| has("test cv mean avg score dataset", word);
        of(&words).or_else(|| of(&Vec::from_iter(words.iter().filter(|word| !is_aside(word)).cloned())))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_says_which_way_is_better() {
        let lower = "mse,MSE,test_rmse,RMSEs,error,Error rate (%),top1_err,testerror,logloss,LogLoss,val_loss,time,\
            Time (s),time/s,fit_time,cpu_seconds,runtime_ms,meanAbsoluteError,sMAPE,brier_score,cross-entropy,\
            negative log likelihood,false negative rate,1-accuracy,1 - AUC,model size,n_rules,#params,peak memory (MB),\
            cost,mean rank,smin_bp,layers,zero_one_loss,coverage_error,foo ↓,centres (lower is better)";
        let higher = "accuracy,Acc.,AUC,F1-score,R2,R^2,R²,neg_mean_squared_error,test_neg_log_loss,-MSE,\
            explained_variance,d2_absolute_error_score,negative predictive value,true negative rate,recall_negative,\
            error reduction,rows per second,rows/s,speedup,log-likelihood,mean reciprocal rank,mAP50,ndcg@10,r2";
        let unknown = "score,value,foo,accuracy_drop,time_to_accuracy,threshold,";
        for (names, way) in [(lower, Some(Better::Lower)), (higher, Some(Better::Higher)), (unknown, None)] {
            names.split(',').for_each(|name| assert_eq!(Better::of_name(name), way, "{name}"));
        }
    }

    #[test]
    fn a_hint_counts_only_if_it_is_all_about_the_metric() {
        let ways = ["test-errors", "Dataset (RMSE)", "time-series", "dataset", "summary"].map(Better::of_hint);
        assert_eq!(ways, [Some(Better::Lower), Some(Better::Lower), None, None, None]);
    }

    #[test]
    fn a_metric_is_known_by_its_other_names() {
        let names = ["Test Acc.", "LogLoss", "mean_squared_error", "MSE", "error"].map(Metric::spelled);
        assert_eq!(
            names,
            [Some("accuracy"), Some("log_loss"), Some("mse"), Some("mse"), None].map(|name| name.map(Metric::named))
        );
    }
}
