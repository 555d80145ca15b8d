//! A figure in a few lines of text, read back from its files and rounded.

use itertools::Itertools;
use roxmltree::{Document, Node};

/// The drawing's units in a millimetre.
const PER_MILLIMETRE: i32 = 20;
const TICK_LENGTH: i32 = 14;
/// Of a longer column, an even choice of this many values is shown.
const MOST_VALUES: usize = 12;

/// The figure's caption in `report`, its words, its shapes and its numbers.
pub fn of_figure(name: &str, report: &str, svg: &str, csv: &str) -> String {
    let drawing = Document::parse(svg).unwrap();
    let root = drawing.root_element();
    let width = root.attribute("width").unwrap();
    let height = root.attribute("height").unwrap();
    let mut lines = vec![format!("{name}, {width} by {height}")];
    lines.extend(caption(report, svg));
    lines.push("\nWords, in the order of drawing".to_owned());
    lines.extend(words(root));
    lines.extend(shapes(root));
    lines.push("\nData".to_owned());
    lines.extend(columns(csv));
    lines.join("\n") + "\n"
}

fn caption(report: &str, svg: &str) -> Option<String> {
    let (_, after_figure) = report.split_once(svg)?;
    let (_, after_number) = after_figure.split_once("</b>")?;
    let (caption, _) = after_number.split_once("</figcaption>")?;
    Some(caption.to_owned())
}

/// Texts that follow one another with one alignment share a line, as an axis's ticks do.
fn words(root: Node) -> Vec<String> {
    let texts = root.children().filter(|node| node.has_tag_name("text"));
    let mut lines = Vec::new();
    for (role, group) in &texts.chunk_by(|text| role(*text)) {
        let words = group.map(|text| text.text().unwrap().trim()).join(" | ");
        if !words.is_empty() {
            lines.push(format!("  {role}: {words}"));
        }
    }
    lines
}

/// What a text is for, as far as its alignment tells.
fn role(text: Node) -> &'static str {
    if text.has_attribute("transform") {
        return "y title";
    }
    let across = text.attribute("text-anchor").unwrap();
    let down = text.attribute("dy").unwrap();
    match (across, down) {
        ("middle", "0.76em") => "x ticks",
        ("middle", "-0.5ex") => "x title or bar label",
        ("middle", _) => "label",
        ("end", _) => "y ticks or label",
        ("start", "-0.5ex") => "panel title",
        _ => "legend or label",
    }
}

struct Shape {
    /// Its element, colour and opacity, which the shapes of one series share.
    look: String,
    points: Vec<Point>,
}

#[derive(Clone, Copy, PartialEq)]
struct Point {
    x: i32,
    y: i32,
}

impl Shape {
    fn read(node: Node) -> Option<Self> {
        let element = node.tag_name().name();
        let coordinates = match element {
            "circle" => format!("{},{}", node.attribute("cx")?, node.attribute("cy")?),
            "polyline" | "polygon" => node.attribute("points")?.to_owned(),
            _ => return None,
        };
        let points = coordinates
            .split([',', ' '])
            .filter_map(|number| number.parse().ok())
            .tuples()
            .map(|(x, y)| Point { x, y })
            .collect();
        let paint = match node.attribute("fill")? {
            "none" => format!("stroke {}", node.attribute("stroke")?),
            colour => format!("fill {colour}"),
        };
        let opacity: f64 = node.attribute("opacity")?.parse().ok()?;
        let look = format!("{element}, {paint} at {:.0} %", 100.0 * opacity);
        Some(Self { look, points })
    }

    fn is_tick(&self) -> bool {
        matches!(self.points[..], [a, b] if (a.x - b.x).abs() + (a.y - b.y).abs() == TICK_LENGTH)
            && self.is_ink()
    }

    /// The box round a panel, which is drawn after all that is in it.
    fn is_frame(&self) -> bool {
        matches!(self.points[..], [a, b, c, _, again, _] if a == again && a.y == b.y && b.x == c.x)
            && self.is_ink()
    }

    fn is_ink(&self) -> bool {
        self.look == "polyline, stroke #1E1E1E at 100 %"
    }
}

/// For each panel, one line for each series. The legend's symbols count towards the first panel.
fn shapes(root: Node) -> Vec<String> {
    let shapes = root.children().filter_map(Shape::read);
    let shapes = shapes.filter(|shape| !shape.is_tick()).collect_vec();
    let mut lines = Vec::new();
    for (panel, number) in shapes.split_inclusive(Shape::is_frame).zip(1..) {
        lines.push(format!(
            "\nShapes of panel {number}, in mm from the top left"
        ));
        for look in panel.iter().map(|shape| &shape.look).unique() {
            let series = panel.iter().filter(|shape| &shape.look == look);
            let points = series.clone().flat_map(|shape| &shape.points).collect_vec();
            lines.push(format!(
                "  {} × {look}: {} points, x {}, y {}",
                series.count(),
                points.len(),
                extent(points.iter().map(|point| point.x)),
                extent(points.iter().map(|point| point.y)),
            ));
        }
    }
    lines
}

fn extent(lengths: impl Iterator<Item = i32>) -> String {
    match lengths.minmax().into_option() {
        Some((low, high)) => format!("{}..{}", low / PER_MILLIMETRE, high / PER_MILLIMETRE),
        None => "none".to_owned(),
    }
}

fn columns(csv: &str) -> Vec<String> {
    let mut reader = csv::Reader::from_reader(csv.as_bytes());
    let header = reader.headers().unwrap().clone();
    let rows: Vec<_> = reader.records().try_collect().unwrap();
    let describe = |(column, name)| {
        let cells = rows.iter().map(|row| &row[column]);
        let cells = rounded(&cells.filter(|cell| !cell.is_empty()).collect_vec());
        let step = cells.len().div_ceil(MOST_VALUES).max(1);
        let choice = match step {
            1 => String::new(),
            _ => format!(", one in {step}"),
        };
        let shown = cells.iter().step_by(step).join(" ");
        format!("  {name} [{}{choice}]: {shown}", cells.len())
    };
    header.iter().enumerate().map(describe).collect()
}

/// A column of numbers to three digits of its largest; any other column as it is.
fn rounded(cells: &[&str]) -> Vec<String> {
    let numbers: Result<Vec<f64>, _> = cells.iter().map(|cell| cell.parse()).collect();
    let Ok(numbers) = numbers else {
        return cells.iter().map(|&cell| cell.to_owned()).collect();
    };
    // The nudge moves a tie, such as a mean of 1.925, to where rounding error cannot tip it.
    let nudged = numbers.iter().map(|number| number * (1.0 + 1e-7));
    let largest = nudged.clone().map(f64::abs).fold(1e-6, f64::max);
    let scale = 10_f64.powi(2 - largest.log10().floor().min(2.0) as i32);
    // Adding zero turns −0 into 0.
    let round = |number: f64| ((number * scale).round() / scale + 0.0).to_string();
    nudged.map(round).collect()
}
