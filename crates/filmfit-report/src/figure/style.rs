//! How a series looks.

pub(crate) use plotters::style::RGBColor as Colour;

/// Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [Colour; 6] = [
    Colour(0, 114, 178),
    Colour(213, 94, 0),
    Colour(0, 158, 115),
    Colour(204, 121, 167),
    Colour(230, 159, 0),
    Colour(86, 180, 233),
];
pub(crate) const INK: Colour = Colour(30, 30, 30);
pub(crate) const GREY: Colour = Colour(140, 140, 140);
pub(crate) const WHITE: Colour = Colour(255, 255, 255);

/// A marker's shape, with the dashes that go with it. Patterns tell series apart in grey print.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Pattern {
    /// The only one whose line is solid.
    Circle,
    Square,
    TriangleUp,
    Diamond,
    TriangleDown,
    TriangleRight,
    /// Kept for failure, and so for no series.
    Cross,
}

impl Pattern {
    /// In the order in which series take them.
    pub const ALL: [Self; 6] = [
        Self::Circle,
        Self::Square,
        Self::TriangleUp,
        Self::Diamond,
        Self::TriangleDown,
        Self::TriangleRight,
    ];
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Style {
    pub colour: Colour,
    pub pattern: Pattern,
    pub is_hollow: bool,
    pub opacity: f64,
}

impl Style {
    /// Each series has a colour and a pattern of its own, until they run out.
    pub fn series(index: usize) -> Self {
        let colour = COLOURS[index % COLOURS.len()];
        Self::plain(colour).with_pattern(Pattern::ALL[index % Pattern::ALL.len()])
    }

    /// Filled circles and solid lines.
    pub fn plain(colour: Colour) -> Self {
        Self {
            colour,
            pattern: Pattern::Circle,
            is_hollow: false,
            opacity: 1.0,
        }
    }

    pub fn with_pattern(self, pattern: Pattern) -> Self {
        Self { pattern, ..self }
    }

    pub fn hollow(self) -> Self {
        Self {
            is_hollow: true,
            ..self
        }
    }

    pub fn faint(self, opacity: f64) -> Self {
        Self { opacity, ..self }
    }
}
