//! Where the marks of a bar chart go.

use serde::Serialize;

/// Of the area that the bars have, in the units of the picture.
const WIDTH: f64 = 620.0;
const HEIGHT: f64 = 80.0;
const MOST_DAYS: usize = 31;

/// A month by day, with the month before beside it.
#[derive(Serialize)]
pub(super) struct Chart {
    days: Vec<Day>,
    /// The value at the top.
    top: i64,
}

#[derive(Serialize)]
struct Day {
    number: usize,
    /// Its left edge.
    x: f64,
    now: Option<Bar>,
    before: Option<Bar>,
}

#[derive(Serialize)]
struct Bar {
    count: i64,
    /// From the top.
    y: f64,
    height: f64,
}

impl Chart {
    pub(super) fn new(now: &[i64], before: &[i64]) -> Self {
        let top = round_above(now.iter().chain(before).copied().max().unwrap_or(0));
        let bar = |count: Option<&i64>| {
            let count = *count.filter(|count| **count > 0)?;
            let height = (HEIGHT * count as f64 / top as f64).round().max(1.0);
            let y = HEIGHT - height;
            Some(Bar { count, y, height })
        };
        let day = |at: usize| Day {
            number: at + 1,
            x: (WIDTH / MOST_DAYS as f64) * at as f64,
            now: bar(now.get(at)),
            before: bar(before.get(at)),
        };
        Self {
            days: (0..now.len().max(before.len())).map(day).collect(),
            top,
        }
    }
}

/// The first of 2, 4, 6, 10, 20, 40 and so on that is no lower. Each has a whole half.
fn round_above(most: i64) -> i64 {
    let scales = (0..18).map(|power| 10_i64.pow(power));
    let mut steps = scales.flat_map(|scale| [2, 4, 6, 10].map(|step| step * scale));
    steps.find(|&step| step >= most).unwrap_or(most)
}
