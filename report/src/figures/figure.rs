//! A figure as wide as a paper's column, which is built from the top down.

use eciton_export::drawing::lettering::{widest, wrap};
use eciton_export::drawing::svg::{FAINT, INK, Point, Svg};
use serde::{Serialize, Serializer};

use super::axis::Axis;
use super::pen::Pen;

/// 3.5 inches. A phone's screen has that much room too, so text is never shrunk.
pub const WIDTH: f64 = 336.0;
pub const MARGIN: f64 = 4.0;
pub const LINE: f64 = 16.0;
/// The width between the margins.
const ROOM: f64 = WIDTH - 2.0 * MARGIN;
const PANEL_HEIGHT: f64 = 210.0;
/// The widest that the name of a row may be.
const NAME_ROOM: f64 = 150.0;

pub struct Figure {
    title: String,
    pub(super) svg: Svg,
    /// Of what has been drawn so far.
    pub(super) height: f64,
}

pub struct Panel {
    corner: Point,
    size: Point,
    x: Axis,
    y: Axis,
}

/// A name, with a mark for each series. A mark's values are the start of its line, its place, and the end of its line.
pub struct Row {
    pub name: String,
    pub marks: Vec<(Pen, [f64; 3])>,
}

impl Row {
    pub fn axis(rows: &[Self]) -> Axis {
        Axis::linear(rows.iter().flat_map(|row| &row.marks).flat_map(|mark| mark.1), 0.0)
    }
}

impl Panel {
    pub fn contains(&self, (x, y): Point) -> bool {
        (0.0..=self.size.0).contains(&(x - self.corner.0)) && (0.0..=self.size.1).contains(&(y - self.corner.1))
    }

    pub fn at(&self, (x, y): Point) -> Point {
        (self.corner.0 + self.size.0 * self.x.share(x), self.corner.1 + self.size.1 * (1.0 - self.y.share(y)))
    }
}

impl Figure {
    /// The title is for a screen reader, and is not drawn.
    pub(super) fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), svg: Svg::default(), height: MARGIN }
    }

    /// Lines of text from `top` down. Returns their height.
    pub(super) fn lines(&mut self, (x, top): Point, anchor: &str, lines: &[String]) -> f64 {
        (0..).zip(lines).for_each(|(row, line)| self.svg.text((x, top + LINE * (f64::from(row) + 0.5)), anchor, line));
        LINE * lines.len() as f64
    }

    pub(super) fn paragraph(&mut self, text: &str) {
        self.height += self.lines((MARGIN, self.height), "start", &wrap(text, ROOM));
    }

    pub(super) fn heading(&mut self, text: &str) {
        // Bold letters are a sixth wider.
        for line in wrap(text, ROOM / 1.17) {
            let at = (MARGIN, self.height + LINE / 2.0);
            self.svg.group(format_args!("font-weight=\"bold\""), |svg| svg.text(at, "start", &line));
            self.height += LINE;
        }
        self.height += 2.0;
    }

    /// Two axes with their titles. That of the upright one stands above it, where it can wrap.
    pub(super) fn panel(&mut self, (x, x_title): (Axis, &str), (y, y_title): (Axis, &str)) -> Panel {
        self.paragraph(y_title);
        let overhang = MARGIN + x.label_width() / 2.0;
        let (left, right, top) = (overhang.max(MARGIN + y.label_width() + 6.0), WIDTH - overhang, self.height + 10.0);
        let panel = Panel { corner: (left, top), size: (right - left, PANEL_HEIGHT), x, y };
        for (value, label) in &panel.y.ticks {
            let (_, y) = panel.at((0.0, *value));
            self.svg.line(&[(left, y), (right, y)], FAINT, 0.6, "");
            self.svg.text((left - 6.0, y - 2.0), "end", label);
        }
        self.svg.line(&[(left, top), (left, top + PANEL_HEIGHT)], INK, 0.8, "");
        panel.x.draw(&mut self.svg, [left, right], top + PANEL_HEIGHT);
        self.height = top + PANEL_HEIGHT + 22.0;
        self.height += self.lines((WIDTH / 2.0, self.height), "middle", &wrap(x_title, ROOM));
        panel
    }

    /// Rows over one axis. Each mark has a line of its own, so that none hides another.
    pub(super) fn rows(&mut self, rows: &[Row], axis: &Axis, title: &str) {
        let (names, overhang) = (widest(rows.iter().map(|row| &row.name)), axis.label_width() / 2.0);
        let (left, right) = (MARGIN + (names.min(NAME_ROOM) + 12.0).max(overhang), WIDTH - MARGIN - overhang.max(6.0));
        for Row { name, marks } in rows {
            let (lines, pitch) = (wrap(name, NAME_ROOM), 2.0 * Pen::REACH);
            let (of_name, of_marks) = (LINE * lines.len() as f64, pitch * marks.len() as f64);
            let height = of_name.max(of_marks) + 4.0;
            let middle = self.height + height / 2.0;
            self.lines((left - 12.0, middle - of_name / 2.0), "end", &lines);
            self.svg.line(&[(left, middle), (right, middle)], FAINT, 0.6, "");
            for (number, (pen, values)) in marks.iter().enumerate() {
                let y = middle - of_marks / 2.0 + pitch * (number as f64 + 0.5);
                let [from, at, to] = values.map(|value| (left + (right - left) * axis.share(value), y));
                self.svg.line(&[from, to], INK, 1.2, "");
                pen.mark(&mut self.svg, at);
            }
            self.height += height;
        }
        axis.draw(&mut self.svg, [left, right], self.height + 2.0);
        self.height += 24.0;
        self.height += self.lines((WIDTH / 2.0, self.height), "middle", &wrap(title, ROOM));
    }

    /// `key` draws the sample of a series at a point.
    pub(super) fn legend(&mut self, entries: &[(Pen, String)], key: impl Fn(Pen, &mut Svg, Point)) {
        const KEY: f64 = 30.0;
        let abreast = ((ROOM / (KEY + 8.0 + widest(entries.iter().map(|(_, name)| name)))) as usize).max(1);
        self.height += 6.0;
        for row in entries.chunks(abreast) {
            let mut tallest = 0.0;
            for (column, (pen, name)) in row.iter().enumerate() {
                let x = MARGIN + ROOM * column as f64 / abreast as f64;
                key(*pen, &mut self.svg, (x + 12.0, self.height + LINE / 2.0));
                tallest = self.lines((x + KEY, self.height), "start", &wrap(name, ROOM - KEY)).max(tallest);
            }
            self.height += tallest;
        }
    }

    pub fn to_svg(&self) -> String {
        self.svg.finish((WIDTH, self.height + MARGIN), &self.title)
    }

    /// Two abreast, which is the width of a paper's page.
    pub fn sheet(title: &str, figures: &[Self]) -> String {
        let (mut svg, mut top) = (Svg::default(), 0.0);
        for row in figures.chunks(2) {
            (0..).zip(row).for_each(|(column, figure)| svg.place((WIDTH * f64::from(column), top), &figure.svg));
            top += row.iter().map(|figure| figure.height + 2.0 * MARGIN).fold(0.0, f64::max);
        }
        svg.finish((2.0 * WIDTH, top), title)
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_svg())
    }
}
