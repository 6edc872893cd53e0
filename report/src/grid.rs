//! A table of text, and its forms in LaTeX and Markdown.

use eciton_export::terminal::table;
use itertools::Itertools;
use serde::Serialize;

use crate::sheet::Sheet;

#[derive(Default, Serialize)]
pub struct Entry {
    pub text: String,
    pub spread: Option<String>,
    pub strong: bool,
    /// On the page: small print below it, how deeply it is shaded, from 0 to 4, and the id of what it links to.
    pub note: Option<String>,
    pub shade: u8,
    pub link: Option<String>,
}

impl<T: Into<String>> From<T> for Entry {
    fn from(text: T) -> Self {
        Self { text: text.into(), ..Self::default() }
    }
}

#[derive(Serialize)]
pub struct Grid {
    pub caption: String,
    pub header: Vec<String>,
    /// So many columns are text, and the others numbers.
    pub labels: usize,
    pub body: Vec<Vec<Entry>>,
    pub footer: Vec<Vec<Entry>>,
}

/// A header or a row: a name, and then the rest.
pub fn row<T: From<String>>(first: &str, rest: impl IntoIterator<Item: Into<T>>) -> Vec<T> {
    [first.to_owned().into()].into_iter().chain(rest.into_iter().map(Into::into)).collect()
}

fn latex(text: &str) -> String {
    let escaped = |c: char| match c {
        '&' | '%' | '$' | '#' | '_' | '{' | '}' => format!("\\{c}"),
        '\\' => "\\textbackslash{}".into(),
        '~' => "\\textasciitilde{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '<' => "\\textless{}".into(),
        '>' => "\\textgreater{}".into(),
        '|' => "\\textbar{}".into(),
        '"' => "\\texttt{\"}".into(),
        // At the start of a row, these would be read as part of the line break before it.
        '[' | '*' => format!("{{{c}}}"),
        _ if c.is_control() => " ".into(),
        _ => c.into(),
    };
    text.chars().map(escaped).collect()
}

fn markdown(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '&' => "&amp;".into(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '$' => format!("\\{c}"),
        _ if c.is_control() => " ".into(),
        _ => String::from(c),
    };
    text.chars().map(escaped).collect()
}

impl Grid {
    pub fn new(
        caption: impl Into<String>,
        header: impl IntoIterator<Item: Into<String>>,
        labels: usize,
        body: impl IntoIterator<Item = Vec<Entry>>,
    ) -> Self {
        let header = header.into_iter().map(Into::into).collect();
        Self { caption: caption.into(), header, labels, body: Vec::from_iter(body), footer: Vec::new() }
    }

    /// `None` if it has no rows.
    pub fn unless_empty(self) -> Option<Self> {
        (!self.body.is_empty()).then_some(self)
    }

    pub fn to_csv(&self) -> Option<String> {
        Sheet::text(&self.header, |sheet| {
            self.body.iter().try_for_each(|row| sheet.row(row.iter().map(|own| &own.text), []))
        })
    }

    /// A `tabular` for `\input`, with booktabs' rules.
    pub fn to_latex(&self) -> String {
        let entry = |Entry { text, spread, strong, .. }: &Entry| {
            let text = if *strong { format!("\\textbf{{{}}}", latex(text)) } else { latex(text) };
            text + &spread.as_ref().map_or_else(String::new, |spread| format!("{{\\scriptsize\\,$\\pm$\\,{spread}}}"))
        };
        let rows = |rows: &[Vec<Entry>]| rows.iter().map(|row| row.iter().map(entry).join(" & ") + " \\\\\n").join("");
        let columns = "l".repeat(self.labels) + &"r".repeat(self.header.len() - self.labels);
        let (header, body) = (rows(&[self.header.iter().map(Entry::from).collect()]), rows(&self.body));
        let footer = if self.footer.is_empty() { String::new() } else { format!("\\midrule\n{}", rows(&self.footer)) };
        let note = format!("% {}\n% Needs \\usepackage{{booktabs}}.", latex(&self.caption));
        format!(
            "{note}\n\\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{body}{footer}\\bottomrule\n\\end{{tabular}}\n"
        )
    }

    pub fn to_markdown(&self) -> String {
        let entry = |Entry { text, spread, strong, .. }: &Entry| {
            let text = if *strong { format!("**{}**", markdown(text)) } else { markdown(text) };
            text + &spread.as_ref().map_or_else(String::new, |spread| format!(" ± {spread}"))
        };
        let row = |row: &Vec<Entry>| format!("| {} |\n", row.iter().map(entry).join(" | "));
        let rule = "|---".repeat(self.labels) + &"|---:".repeat(self.header.len() - self.labels);
        let body: String = self.body.iter().chain(&self.footer).map(row).collect();
        format!("{}\n\n{}{rule}|\n{body}", markdown(&self.caption), row(&self.header.iter().map(Entry::from).collect()))
    }

    /// Aligned columns for a terminal, without the caption.
    pub fn columns(&self) -> String {
        let rows = self.body.iter().chain(&self.footer).map(|row| row.iter().map(|entry| entry.text.clone()).collect());
        table(&self.header, rows, self.labels)
    }
}
