//! Just enough SVG for figures. All text goes through one escape.

use std::fmt::Write;

use super::direction::fenced;
use super::lettering::FONT;

/// The page's dark theme finds these colours by their text.
pub const INK: &str = "#222";
pub const FAINT: &str = "#ddd";
pub const GREY: &str = "#888";
pub const BLUE: &str = "#0072b2";

pub const FONT_FAMILY: &str = "Helvetica, Arial, sans-serif";

pub type Point = (f64, f64);

fn escape(text: &str) -> String {
    let escaped = |c: char| match c {
        '<' | '>' | '&' | '"' | '\'' => format!("&#{};", c as u32),
        _ if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => " ".into(),
        _ => c.into(),
    };
    fenced(text).chars().map(escaped).collect()
}

fn listed(points: &[Point]) -> String {
    points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect()
}

#[derive(Default)]
pub struct Svg(String);

impl Svg {
    /// `attributes` are the program's own, never a user's text.
    pub fn shape(&mut self, tag: &str, attributes: std::fmt::Arguments<'_>) {
        let _ = writeln!(self.0, "<{tag} {attributes}/>");
    }

    /// A see-through area.
    pub fn band(&mut self, points: &[Point], colour: &str) {
        self.shape("polygon", format_args!("points=\"{}\" fill=\"{colour}\" opacity=\"0.16\"", listed(points)));
    }

    /// A stroke of no length with round ends is a dot, in a sixth of a circle's bytes.
    pub fn dots(&mut self, points: impl Iterator<Item = Point>, colour: &str, width: f64) {
        let dots = String::from_iter(points.map(|(x, y)| format!("M{x:.1} {y:.1}h0")));
        let pen = format!("stroke=\"{colour}\" stroke-width=\"{width}\" stroke-linecap=\"round\"");
        self.shape("path", format_args!("d=\"{dots}\" {pen}"));
    }

    pub fn line(&mut self, points: &[Point], colour: &str, thickness: f64, dashes: &str) {
        let points = listed(points);
        let dashes = if dashes.is_empty() { String::new() } else { format!(" stroke-dasharray=\"{dashes}\"") };
        let pen = format!("stroke=\"{colour}\" stroke-width=\"{thickness}\"{dashes}");
        self.shape("polyline", format_args!("points=\"{points}\" fill=\"none\" {pen}"));
    }

    /// Centred on `y`. `anchor` is start, middle or end.
    pub fn text(&mut self, (x, y): Point, anchor: &str, text: &str) {
        let (baseline, text) = (y + FONT * 0.35, escape(text));
        let _ = writeln!(self.0, "<text x=\"{x:.1}\" y=\"{baseline:.1}\" text-anchor=\"{anchor}\">{text}</text>");
    }

    /// Draws within a group that has these attributes.
    pub fn group(&mut self, attributes: std::fmt::Arguments<'_>, draw: impl FnOnce(&mut Self)) {
        let _ = writeln!(self.0, "<g {attributes}>");
        draw(self);
        self.0 += "</g>\n";
    }

    pub fn place(&mut self, (x, y): Point, other: &Self) {
        self.group(format_args!("transform=\"translate({x:.0} {y:.0})\""), |svg| svg.0 += &other.0);
    }

    pub fn finish(&self, (width, height): Point, title: &str) -> String {
        let size = format!("width=\"{width:.0}\" height=\"{height:.0}\" viewBox=\"0 0 {width:.0} {height:.0}\"");
        let font = format!("font-family=\"{FONT_FAMILY}\" font-size=\"{FONT}\" fill=\"{INK}\"");
        let background = "<rect width=\"100%\" height=\"100%\" fill=\"#fff\"/>";
        let content = format!("<title>{}</title>\n{background}\n{}", escape(title), self.0);
        format!("<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" {size} {font}>\n{content}</svg>\n")
    }
}
