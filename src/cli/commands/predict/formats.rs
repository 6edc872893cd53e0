//! The ways to write predictions: a column for each class or the number, a line for each of a row's best classes,
//! CAFA's format, or NumPy's.

use std::io::{self, Write};

use eciton_export::spreadsheet::text;
use eciton_export::{Top, predicted};
use eciton_formats::{Cell, Columnar, ColumnarWriter, Stored, write_npy};
use eciton_report::Sheet;
use eciton_runs::ModelFile;

use super::additions::{Added, Additions, Line};

/// CAFA takes so many terms for a target.
pub const CAFA_TERMS: usize = 1500;

/// The columns of a hit.
const EVIDENCE: [&str; 3] = ["evidence", "identity", "bits"];

/// What one line holds.
pub struct Row<'a> {
    pub ids: &'a [Cell<'static>],
    pub line: &'a Line<'a>,
    pub added: Added<'a>,
}

/// Where lines of words, numbers and notes go.
pub enum Table<'a> {
    Csv(Box<Sheet<&'a mut dyn Write>>),
    Columnar(Box<ColumnarWriter<&'a mut dyn Write>>),
}

impl Table<'_> {
    fn row<'a>(
        &mut self,
        words: impl IntoIterator<Item = Cell<'a>>,
        outputs: &[f64],
        added: &'a Added<'_>,
        last: impl IntoIterator<Item = Cell<'a>>,
    ) -> io::Result<()> {
        let numbers = outputs.iter().chain(&added.numbers).copied();
        let cell = |number| Cell::Stored(Stored::Number(number));
        let reasons = added.reasons.iter().flat_map(|&(name, cost)| [Cell::Text(name.into()), cell(cost)]);
        let notes = added.note.as_deref().map(|note| Cell::Text(note.into())).into_iter().chain(reasons).chain(last);
        match self {
            Self::Csv(sheet) => {
                sheet.row_with_notes(words.into_iter().map(Cell::into_text), numbers, notes.map(Cell::into_text))
            }
            Self::Columnar(writer) => writer.row(words.into_iter().chain(numbers.map(cell)).chain(notes)),
        }
    }
}

pub enum Format<'a> {
    Wide(Table<'a>),
    Top(Table<'a>, Top<'a>, usize),
    /// The numbers so far, and how many a row has. The file starts with their count.
    Npy(&'a mut dyn Write, Vec<f64>, usize),
    Cafa {
        out: io::BufWriter<&'a mut dyn Write>,
        most: usize,
        has_frame: bool,
    },
}

/// Rounded down, so that it reaches the same thresholds as before. The framed format has two decimals. With three, the
/// last is at least 1, since the thresholds of CAFA's evaluator lie a hair above whole hundredths.
fn score(probability: f64, has_frame: bool) -> String {
    let [hundredths, thousandths] = [100.0, 1000.0].map(|scale| (scale * probability + 1e-9).floor());
    if has_frame {
        format!("{:.2}", hundredths / 100.0)
    } else {
        format!("{:.3}", (thousandths.max(10.0 * hundredths + 1.0) / 1000.0).min(1.0))
    }
}

impl<'a> Format<'a> {
    pub fn table(
        out: &'a mut dyn Write,
        columnar: Option<Columnar>,
        model: &'a ModelFile,
        ids: &[String],
        top: Option<usize>,
        additions: &Additions<'_>,
    ) -> io::Result<Self> {
        let own = match top {
            Some(_) => vec!["class", "name", "probability"],
            None if model.scale.is_some() => vec!["prediction"],
            None => ["prediction"].into_iter().chain(model.classes().iter().map(String::as_str)).collect(),
        };
        let mut names = additions.header(ids.iter().cloned().chain(own.into_iter().map(String::from)).collect());
        names.extend(top.and(model.voters()).into_iter().flat_map(|_| EVIDENCE.map(String::from)));
        let sheet = match columnar {
            Some(format) => Table::Columnar(ColumnarWriter::new(out, format, names).into()),
            None => Table::Csv(Sheet::new(out, names)?.into()),
        };
        Ok(match top {
            Some(count) => Self::Top(sheet, Top::new(model), count),
            None => Self::Wide(sheet),
        })
    }

    /// With a team, the lines have the frame of CAFA 1 to 4 around them.
    pub fn cafa(out: &'a mut dyn Write, team: Option<&str>, most: usize) -> io::Result<Self> {
        let mut out = io::BufWriter::new(out);
        team.map_or(Ok(()), |team| writeln!(out, "AUTHOR {team}\nMODEL 1\nKEYWORDS machine learning."))?;
        Ok(Self::Cafa { out, most, has_frame: team.is_some() })
    }

    /// An entry for each line of a row with these outputs: the class that the line is about, if it is about one.
    pub fn lines(&self, outputs: &[f64]) -> Vec<Option<usize>> {
        if let Self::Top(_, top, count) = self {
            top.of(outputs, *count).into_iter().map(Some).collect()
        } else {
            vec![None]
        }
    }

    pub fn write(&mut self, model: &ModelFile, Row { ids, line, added }: Row<'_>) -> io::Result<()> {
        let (classes, outputs) = (model.schema.classes(), line.outputs);
        match self {
            Self::Wide(sheet) if model.scale.is_some() => sheet.row(ids.iter().cloned(), outputs, &added, []),
            Self::Npy(_, all, _) => {
                all.extend(outputs.iter().chain(&added.numbers));
                Ok(())
            }
            Self::Wide(sheet) => sheet.row(
                ids.iter().cloned().chain([Cell::Text(predicted(outputs, model).into())]),
                outputs,
                &added,
                [],
            ),
            Self::Top(sheet, ..) => line.class.into_iter().try_for_each(|class| {
                let title = classes.hierarchy.as_ref().and_then(|own| own.title(class)).unwrap_or_default();
                let words = [&*classes.names[class], title].map(|word| Cell::Text(word.into()));
                let evidence = line.evidence.map_or([const { Cell::Missing }; 3], |hit| {
                    let [identity, bits] = [hit.identity, hit.bits].map(|own| Cell::Stored(Stored::Number(own)));
                    [Cell::Text(hit.protein.into()), identity, bits]
                });
                let evidence = evidence.into_iter().filter(|_| model.voters().is_some());
                sheet.row(ids.iter().cloned().chain(words), &[outputs[class]], &added, evidence)
            }),
            Self::Cafa { out, most, has_frame } => {
                let mut listed = Vec::from_iter((0..outputs.len()).filter(|&class| outputs[class] >= 0.01 - 1e-11));
                listed.retain(|&class| !classes.is_root(class));
                listed.sort_by(|&a, &b| outputs[b].total_cmp(&outputs[a]));
                listed.into_iter().take(*most).try_for_each(|class| {
                    let score = score(outputs[class], *has_frame);
                    writeln!(out, "{}\t{}\t{score}", text(&ids[0].text()), text(&classes.names[class]))
                })
            }
        }
    }

    pub fn finish(self) -> io::Result<()> {
        match self {
            Self::Wide(Table::Csv(sheet)) | Self::Top(Table::Csv(sheet), ..) => sheet.finish(),
            Self::Wide(Table::Columnar(writer)) | Self::Top(Table::Columnar(writer), ..) => writer.finish(),
            Self::Npy(out, all, width) => write_npy(&all, width, out),
            Self::Cafa { mut out, has_frame, .. } => {
                out.write_all(if has_frame { b"END\n" } else { b"" }).and_then(|()| out.flush())
            }
        }
    }
}
