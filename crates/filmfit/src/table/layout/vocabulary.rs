//! The words with which people label rows that are no runs.

use crate::table::Reason;
use itertools::Itertools;
use std::collections::HashMap;
use std::sync::LazyLock;

/// How much a word says by itself.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub(super) enum Weight {
    /// As often a level or a sample's name: `max`, `Se`, `low`.
    Slight,
    /// Seldom one: `Std`, `Average`, `Target`.
    Fair,
    /// Nobody names a run so.
    Decisive,
}

/// What a word claims of its row.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Topic {
    Centre,
    Scatter,
    /// Any other statistic.
    Statistic,
    /// A limit or a step of the columns.
    Setting,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Keyword {
    pub weight: Weight,
    pub topic: Topic,
    /// Whether it stands among other words, as in `Overall mean`.
    pub is_in_phrase: bool,
}

const WORDS: [(Weight, Topic, &str); 11] = [
    (
        Weight::Decisive,
        Topic::Centre,
        "mean|means|mittelwert|moyenne|promedio|平均|平均值|平均値|均值|среднее",
    ),
    (
        Weight::Decisive,
        Topic::Scatter,
        "stdev|stddev|std dev|st dev|standard deviation|std error|std err|standard error|variance|\
        standardabweichung|écart-type|标准差|標準偏差",
    ),
    (
        Weight::Decisive,
        Topic::Statistic,
        "totals|subtotal|grand total|summe|gesamt|合计|总计|合計",
    ),
    (
        Weight::Decisive,
        Topic::Setting,
        "lsl|usl|tolerance|lower limit|upper limit",
    ),
    (Weight::Fair, Topic::Centre, "average|averages|avg|median"),
    (Weight::Fair, Topic::Scatter, "std|sd"),
    (
        Weight::Fair,
        Topic::Statistic,
        "total|sum|summary|statistics",
    ),
    (Weight::Fair, Topic::Setting, "start|stop|step|target|spec"),
    (Weight::Slight, Topic::Scatter, "se|sem|cv|rsd|range"),
    (
        Weight::Slight,
        Topic::Statistic,
        "min|max|minimum|maximum|count|n",
    ),
    (
        Weight::Slight,
        Topic::Setting,
        "lower|upper|low|high|default",
    ),
];

static BY_TEXT: LazyLock<HashMap<&str, Keyword>> = LazyLock::new(|| {
    let entries = WORDS.into_iter().flat_map(|(weight, topic, texts)| {
        let word = Keyword {
            weight,
            topic,
            is_in_phrase: false,
        };
        texts.split('|').map(move |text| (text, word))
    });
    entries.collect()
});

impl Keyword {
    /// The word that a cell is, without its case, punctuation or a bracket; or else one that it holds.
    pub fn of(text: &str) -> Option<Self> {
        if text.len() > 60 || !text.starts_with(char::is_alphabetic) {
            return None;
        }
        let text = text.to_lowercase();
        let before_bracket = text.split('(').next().unwrap_or_default();
        let words = before_bracket.split([' ', '.', ':', '_']);
        let mut words = words.filter(|word| !word.is_empty());
        let whole = BY_TEXT.get(words.clone().join(" ").as_str()).copied();
        whole.or_else(|| words.find_map(Self::in_phrase))
    }

    fn in_phrase(text: &str) -> Option<Self> {
        let word = BY_TEXT.get(text)?;
        let is_telling = word.weight > Weight::Slight && word.topic != Topic::Setting;
        is_telling.then_some(Self {
            weight: Weight::Fair,
            is_in_phrase: true,
            ..*word
        })
    }

    pub fn is_often_a_level(self) -> bool {
        self.weight == Weight::Slight || self.is_in_phrase
    }

    pub fn reason(self) -> Reason {
        match self.topic {
            Topic::Setting => Reason::Settings,
            _ => Reason::Summary,
        }
    }
}
