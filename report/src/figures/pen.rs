//! The colours, dashes and marks that tell series apart.

use eciton_export::drawing::svg::{BLUE, GREY, INK, Point, Svg};

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS: [&str; 8] = [BLUE, "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", INK, GREY];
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
    pub fn line(self, svg: &mut Svg, points: &[Point]) {
        svg.line(points, COLOURS[self.0 % COLOURS.len()], 1.6, DASHES[self.0 % DASHES.len()]);
    }

    /// A small one, on a line.
    pub fn dot(self, svg: &mut Svg, (x, y): Point) {
        svg.shape(
            "circle",
            format_args!("cx=\"{x:.1}\" cy=\"{y:.1}\" r=\"2.4\" fill=\"{}\"", COLOURS[self.0 % COLOURS.len()]),
        );
    }

    pub fn mark(self, svg: &mut Svg, (x, y): Point) {
        let (mark, colour) = (MARKS[self.0 % MARKS.len()], COLOURS[self.0 % COLOURS.len()]);
        let paint = format!("fill=\"{colour}\" stroke=\"#fff\"");
        svg.shape("path", format_args!("d=\"{mark}\" transform=\"translate({x:.1} {y:.1})\" {paint}"));
    }
}
