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

impl Panel {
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
        panel.x.draw(&mut self.svg, [left, right], top + PANEL_HEIGHT, 1.0);
        self.height = top + PANEL_HEIGHT + 22.0;
        self.height += self.lines((WIDTH / 2.0, self.height), "middle", &wrap(x_title, ROOM));
        panel
    }

    /// `key` draws the sample of a series at a point.
    pub(super) fn legend(&mut self, entries: &[(Pen, String)], key: impl Fn(&mut Svg, Pen, Point)) {
        const KEY: f64 = 30.0;
        let abreast = ((ROOM / (KEY + 8.0 + widest(entries.iter().map(|(_, name)| name)))) as usize).max(1);
        self.height += 6.0;
        for row in entries.chunks(abreast) {
            let mut tallest = 0.0;
            for (column, (pen, name)) in row.iter().enumerate() {
                let x = MARGIN + ROOM * column as f64 / abreast as f64;
                key(&mut self.svg, *pen, (x + 12.0, self.height + LINE / 2.0));
                tallest = self.lines((x + KEY, self.height), "start", &wrap(name, ROOM - KEY)).max(tallest);
            }
            self.height += tallest;
        }
    }

    pub fn to_svg(&self) -> String {
        self.svg.finish((WIDTH, self.height + MARGIN), &self.title)
    }

    /// Two abreast, which is the width of a paper's page. `None` if there is no figure.
    pub fn sheet(title: &str, figures: impl IntoIterator<Item = Self>) -> Option<String> {
        let (figures, mut svg, mut top) = (Vec::from_iter(figures), Svg::default(), 0.0);
        for row in figures.chunks(2) {
            (0..).zip(row).for_each(|(column, figure)| svg.place((WIDTH * f64::from(column), top), &figure.svg));
            top += row.iter().map(|figure| figure.height + 2.0 * MARGIN).fold(0.0, f64::max);
        }
        (!figures.is_empty()).then(|| svg.finish((WIDTH * figures.len().min(2) as f64, top), title))
    }
}

impl Serialize for Figure {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.to_svg())
    }
}
