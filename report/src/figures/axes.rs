//! Axes, panels and legends.

use crate::svg::{FAINT, INK, Point, Svg, widest};

/// Okabe and Ito's colours, which readers with any common colour blindness can tell apart.
const COLOURS: [&str; 8] = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#222222", "#999999"];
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

    pub fn mark(self, svg: &mut Svg, (x, y): Point) {
        let (mark, colour) = (MARKS[self.0 % MARKS.len()], COLOURS[self.0 % COLOURS.len()]);
        svg.shape(
            "path",
            format_args!("d=\"{mark}\" transform=\"translate({x:.1} {y:.1})\" fill=\"{colour}\" stroke=\"#fff\""),
        );
    }
}

pub struct Axis {
    low: f64,
    high: f64,
    ticks: Vec<(f64, String)>,
}

fn extent(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    let (low, high) =
        values.into_iter().fold((f64::MAX, f64::MIN), |(low, high), value| (low.min(value), high.max(value)));
    if high - low > 1e-9 {
        (low, high)
    } else if low <= high {
        (low, low + 0.01)
    } else {
        (0.0, 1.0)
    }
}

impl Axis {
    /// From one round number to another, in steps no finer than `finest`.
    pub fn linear(values: impl IntoIterator<Item = f64>, finest: f64) -> Self {
        let (low, high) = extent(values);
        let power = 10f64.powf(((high - low) / 5.0).log10().floor());
        let step = [1.0, 2.0, 5.0, 10.0]
            .map(|factor| factor * power)
            .into_iter()
            .find(|step| (high - low) / step <= 5.001)
            .unwrap_or(power)
            .max(finest);
        let (first, last, places) = (
            (low / step + 1e-9).floor() as i64,
            (high / step - 1e-9).ceil() as i64,
            (-step.log10() - 1e-9).ceil().max(0.0) as usize,
        );
        let ticks =
            (first..=last).map(|tick| tick as f64 * step).map(|value| (value, format!("{value:.places$}"))).collect();
        Self { low: first as f64 * step, high: last as f64 * step, ticks }
    }

    /// For values that are already logarithms to base 10.
    pub fn logarithmic(values: impl IntoIterator<Item = f64>) -> Self {
        let (low, high) = extent(values);
        let factors: &[u64] = match high - low {
            2.0.. => &[1],
            0.6.. => &[1, 2, 5],
            _ => &[1, 2, 3, 4, 5, 7],
        };
        let all = (0..15).flat_map(|power| factors.iter().map(move |factor| factor * 10u64.pow(power)));
        let all: Vec<(f64, String)> = all.map(|value| ((value as f64).log10(), value.to_string())).collect();
        let (first, last) = (
            all.iter().rposition(|tick| tick.0 < low).unwrap_or(0),
            all.iter().position(|tick| tick.0 > high).unwrap_or(all.len() - 1),
        );
        Self { low: all[first].0, high: all[last].0, ticks: all[first..=last].to_vec() }
    }

    fn share(&self, value: f64) -> f64 {
        (value - self.low) / (self.high - self.low)
    }
}

pub struct Panel {
    pub corner: Point,
    pub size: Point,
    pub x: Axis,
    pub y: Axis,
}

impl Panel {
    pub fn at(&self, (x, y): Point) -> Point {
        (self.corner.0 + self.size.0 * self.x.share(x), self.corner.1 + self.size.1 * (1.0 - self.y.share(y)))
    }

    pub fn frame(&self, svg: &mut Svg, title: &str) {
        let ((left, top), (right, bottom)) = (self.corner, (self.corner.0 + self.size.0, self.corner.1 + self.size.1));
        svg.group(format_args!("font-size=\"11\""), |svg| {
            for (value, label) in &self.y.ticks {
                let (_, y) = self.at((self.x.low, *value));
                svg.line(&[(left, y), (right, y)], FAINT, 0.6, "");
                svg.text((left - 5.0, y), "end", label);
            }
            for (value, label) in &self.x.ticks {
                let (x, _) = self.at((*value, self.y.low));
                svg.line(&[(x, bottom), (x, bottom + 4.0)], INK, 0.8, "");
                svg.text((x, bottom + 12.0), "middle", label);
            }
        });
        svg.line(&[(left, top), (left, bottom), (right, bottom)], INK, 0.8, "");
        let fitting = (self.size.0 / 6.2) as usize;
        let title = if title.chars().count() > fitting {
            title.chars().take(fitting - 1).chain(['…']).collect()
        } else {
            title.to_owned()
        };
        svg.group(format_args!("font-weight=\"bold\""), |svg| {
            svg.text((left + self.size.0 / 2.0, top - 13.0), "middle", &title)
        });
    }
}

/// Panels of one size in rows, with one pair of axis titles, and a legend below.
pub struct Sheet {
    count: usize,
    size: Point,
}

impl Sheet {
    const COLUMNS: usize = 4;
    const GAP: Point = (58.0, 54.0);

    pub fn new(count: usize) -> Self {
        Self { count, size: if count == 1 { (430.0, 260.0) } else { (175.0, 130.0) } }
    }

    pub fn panel(&self, index: usize, x: Axis, y: Axis) -> Panel {
        let (column, row) = ((index % Self::COLUMNS) as f64, (index / Self::COLUMNS) as f64);
        Panel {
            corner: (72.0 + column * (self.size.0 + Self::GAP.0), 28.0 + row * (self.size.1 + Self::GAP.1)),
            size: self.size,
            x,
            y,
        }
    }

    /// `key` draws the sample of a series at a point.
    pub fn finish(
        &self,
        mut svg: Svg,
        titles: [&str; 3],
        legend: &[(Pen, String)],
        key: impl Fn(&mut Svg, Pen, Point),
    ) -> String {
        let [title, x_title, y_title] = titles;
        let (columns, rows) = (self.count.min(Self::COLUMNS) as f64, self.count.div_ceil(Self::COLUMNS) as f64);
        let (width, height) = (36.0 + columns * (self.size.0 + Self::GAP.0), rows * (self.size.1 + Self::GAP.1));
        svg.text((width / 2.0 + 25.0, height + 8.0), "middle", x_title);
        svg.group(format_args!("transform=\"translate(14 {:.0}) rotate(-90)\"", height / 2.0), |svg| {
            svg.text((0.0, 0.0), "middle", y_title)
        });
        let entry = 48.0 + widest(legend.iter().map(|(_, name)| name));
        let abreast = (((width - 72.0) / entry) as usize).max(1);
        for (index, (pen, name)) in legend.iter().enumerate() {
            let (x, y) = (72.0 + (index % abreast) as f64 * entry, height + 34.0 + (index / abreast) as f64 * 18.0);
            key(&mut svg, *pen, (x + 12.0, y));
            svg.text((x + 30.0, y), "start", name);
        }
        svg.finish((width.max(72.0 + entry), height + 28.0 + legend.len().div_ceil(abreast) as f64 * 18.0), title)
    }
}
