//! The ways to write predictions: a column for each class or the number, a line for each of a row's best classes,
//! CAFA's format, or NumPy's.

use std::io::{self, Write};

use eciton_export::spreadsheet::text;
use eciton_export::{Top, predicted};
use eciton_formats::{Cell, Columnar, ColumnarWriter, Stored, write_npy};
use eciton_report::csv_files::Sheet;
use eciton_runs::ModelFile;

/// CAFA takes so many terms for a target.
pub const CAFA_TERMS: usize = 1500;

/// One row's prediction.
pub struct Row<'a> {
    pub ids: Vec<Cell<'static>>,
    pub outputs: &'a [f64],
    pub note: Option<&'a str>,
}

/// Where lines of words, numbers and a note go.
pub enum Table<'a> {
    Csv(Box<Sheet<&'a mut dyn Write>>),
    Columnar(Box<ColumnarWriter<&'a mut dyn Write>>),
}

impl Table<'_> {
    fn row<'a>(
        &mut self,
        words: impl IntoIterator<Item = Cell<'a>>,
        numbers: &[f64],
        note: Option<&'a str>,
    ) -> io::Result<()> {
        match self {
            Self::Csv(sheet) => {
                sheet.row_with_note(words.into_iter().map(Cell::into_text), numbers.iter().copied(), note)
            }
            Self::Columnar(writer) => {
                let numbers = numbers.iter().map(|&number| Cell::Stored(Stored::Number(number)));
                writer.row(words.into_iter().chain(numbers).chain(note.map(|note| Cell::Text(note.into()))))
            }
        }
    }
}

pub enum Format<'a> {
    Wide(Table<'a>),
    Top(Table<'a>, Top<'a>, usize),
    /// The outputs so far. The file starts with their count.
    Npy(&'a mut dyn Write, Vec<f64>),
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
    /// `note` is the heading of a last column.
    pub fn table(
        out: &'a mut dyn Write,
        columnar: Option<Columnar>,
        model: &'a ModelFile,
        ids: &[String],
        top: Option<usize>,
        note: Option<&str>,
    ) -> io::Result<Self> {
        let own = match top {
            Some(_) => vec!["class", "name", "probability"],
            None if model.scale.is_some() => vec!["prediction"],
            None => ["prediction"].into_iter().chain(model.classes().iter().map(String::as_str)).collect(),
        };
        let names = ids.iter().map(String::as_str).chain(own).chain(note);
        let sheet = match columnar {
            Some(format) => Table::Columnar(ColumnarWriter::new(out, format, names.map(String::from).collect()).into()),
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

    pub fn write(&mut self, model: &ModelFile, Row { ids, outputs, note }: Row<'_>) -> io::Result<()> {
        let classes = model.schema.classes();
        match self {
            Self::Wide(sheet) if model.scale.is_some() => sheet.row(ids, outputs, note),
            Self::Npy(_, all) => {
                all.extend(outputs);
                Ok(())
            }
            Self::Wide(sheet) => {
                sheet.row(ids.into_iter().chain([Cell::Text(predicted(outputs, model).into())]), outputs, note)
            }
            Self::Top(sheet, top, count) => top.of(outputs, *count).into_iter().try_for_each(|class| {
                let title = classes.hierarchy.as_ref().and_then(|own| own.title(class)).unwrap_or_default();
                let words = [&*classes.names[class], title].map(|word| Cell::Text(word.into()));
                sheet.row(ids.iter().cloned().chain(words), &[outputs[class]], note)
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

    pub fn finish(self, model: &ModelFile) -> io::Result<()> {
        match self {
            Self::Wide(Table::Csv(sheet)) | Self::Top(Table::Csv(sheet), ..) => sheet.finish(),
            Self::Wide(Table::Columnar(writer)) | Self::Top(Table::Columnar(writer), ..) => writer.finish(),
            Self::Npy(out, all) => write_npy(&all, model.classes().len(), out),
            Self::Cafa { mut out, has_frame, .. } => {
                out.write_all(if has_frame { b"END\n" } else { b"" }).and_then(|()| out.flush())
            }
        }
    }
}
