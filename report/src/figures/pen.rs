//! The colours, dashes and marks that tell series apart.

use eciton_export::drawing::svg::{BLUE, GREY, INK, Point, Svg};

pub const VERMILION: &str = "#d55e00";

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS: [&str; 8] = [BLUE, VERMILION, "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK, GREY];
const DASHES: [&str; 3] = ["", "6 3", "2 2"];
const MARKS: [&str; 5] = [
    "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0",
    "M-4.5-4.5h9v9h-9z",
    "M0-6l5.5 10h-11z",
    "M0-6l6 6-6 6-6-6z",
    "M0 6l5.5-10h-11z",
];

/// How the series of this number is drawn. Dashes and marks keep series apart in grey print.
#[derive(Clone, Copy)]
pub struct Pen(pub usize);

impl Pen {
    /// So many have a colour and a mark that no other has.
    pub const MOST: usize = COLOURS.len() * MARKS.len();
    /// So many lines can be told apart.
    pub const LINES: usize = COLOURS.len();
    /// No part of a mark is further from its centre.
    pub const REACH: f64 = 7.0;

    pub fn colour(self) -> &'static str {
        COLOURS[self.0 % COLOURS.len()]
    }

    /// A sample of its line, for a legend.
    pub fn stroke(self, svg: &mut Svg, (x, y): Point) {
        self.line(svg, &[(x - 12.0, y), (x + 12.0, y)]);
    }

    pub fn line(self, svg: &mut Svg, points: &[Point]) {
        svg.line(points, self.colour(), 1.6, DASHES[self.0 % DASHES.len()]);
    }

    /// A line with a dot at each point.
    pub fn curve(self, svg: &mut Svg, points: &[Point]) {
        self.line(svg, points);
        svg.dots(points.iter().copied(), self.colour(), 4.8);
    }

    pub fn mark(self, svg: &mut Svg, (x, y): Point) {
        let (mark, colour) = (MARKS[self.0 % MARKS.len()], self.colour());
        let paint = format!("fill=\"{colour}\" stroke=\"#fff\"");
        svg.shape("path", format_args!("d=\"{mark}\" transform=\"translate({x:.1} {y:.1})\" {paint}"));
    }
}
