//! Turns bins into ranges of ordinals, which are the numbers that `order.cl` compares.
//!
//! So a value is compared exactly with each edge, and the device needs no `f64` for that.

use clkit::Result;

use crate::runtime::operands::Call;
use crate::sort::order::Order;

/// The bins of a [`histogram`](crate::histogram()). There is one bin for each count.
///
/// A bin includes its lower edge and leaves out its upper edge, but the last bin includes both.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bins<'a> {
    /// Bins of equal width, as in NumPy's `histogram` with a `range`. The edges are computed in
    /// `f64`.
    Even {
        /// The lower edge of the first bin.
        low: f64,
        /// The upper edge of the last bin.
        high: f64,
    },
    /// The edges in ascending order. There is one more edge than there are bins.
    Edges(&'a [f64]),
    /// Bin `i` counts the integers that equal `i`, as in NumPy's `bincount`.
    Indices,
}

/// The bins as `histogram.cl` takes them.
#[derive(Debug)]
pub(super) struct Ranges {
    pub lowest: u64,
    pub highest: u64,
    /// The number of bins, without those that start after the type's largest value.
    pub bins: usize,
    /// The lowest ordinal of each bin. It is empty if each ordinal has its own bin.
    pub starts: Vec<u64>,
    /// A guess of a value's bin is `(value - origin) * scale`.
    pub origin: f32,
    pub scale: f32,
}

impl Bins<'_> {
    /// Checks the bins. They have no ranges if no value of the type can be in them.
    pub(super) fn ranges(
        self,
        call: Call<'_>,
        order: Order,
        bins: usize,
    ) -> Result<Option<Ranges>> {
        let edges = self.edges(call, order, bins)?;
        let (low, high) = match edges[..] {
            [low, .., high] => (low, high),
            _ => (0.0, bins as f64 - 1.0),
        };
        let last = (1 << (8 * order.bytes)) - 1;
        let at_least = |edge| ordinals_around(order, edge)[1].max(0);
        let (lowest, highest) = (at_least(low), ordinals_around(order, high)[0].min(last));
        if lowest > highest {
            return Ok(None);
        }
        let starts = edges.iter().take(bins).map(|&edge| at_least(edge));
        let starts: Vec<_> = starts.map_while(|it| (it <= last).then_some(it as u64)).collect();
        Ok(Some(Ranges {
            lowest: lowest as u64,
            highest: highest as u64,
            bins: if starts.is_empty() { (highest - lowest) as usize + 1 } else { starts.len() },
            starts,
            origin: low as f32,
            scale: (bins as f64 / (high - low)) as f32,
        }))
    }

    fn edges(self, call: Call<'_>, order: Order, bins: usize) -> Result<Vec<f64>> {
        match self {
            Self::Even { low, high } if low < high && (high - low).is_finite() => {
                let width = (high - low) / bins as f64;
                let lower_edges = (0..bins).map(|bin| high.min(bin as f64 * width + low));
                Ok(lower_edges.chain([high]).collect())
            }
            Self::Even { low, high } => Err(call.usage_error(
                format!("the bins go from {low:?} to {high:?}"),
                "give a `low` that is less than `high`, at a finite distance",
            )),
            Self::Edges(edges) => {
                let each = "bin, which lies between two edges";
                call.require_len("counts", bins, edges.len().saturating_sub(1), each)?;
                match edges.windows(2).position(|pair| !pair.is_sorted()) {
                    Some(at) => Err(call.usage_error(
                        format!(
                            "edge {at} is {:?}, and the next is {:?}",
                            edges[at],
                            edges[at + 1]
                        ),
                        "give the edges in ascending order, with no NaN",
                    )),
                    None => Ok(edges.to_vec()),
                }
            }
            Self::Indices if order.infinity.is_some() => Err(call.usage_error(
                "`values` holds floats, but `Bins::Indices` needs integers",
                "use `Bins::Even` or `Bins::Edges`",
            )),
            Self::Indices => Ok(Vec::new()),
        }
    }
}

/// The ordinals of the last value that is at most `edge`, and of the first that is at least `edge`.
/// For an integer type, they may lie outside its range.
fn ordinals_around(order: Order, edge: f64) -> [i128; 2] {
    let zero: i128 = if order.is_signed { 1 << (8 * order.bytes - 1) } else { 0 };
    let of_float = |size: u64, is_negative| match is_negative {
        true => zero - i128::from(size),
        false => zero + i128::from(size),
    };
    match (order.infinity, order.bytes) {
        (None, _) => [edge.floor(), edge.ceil()].map(|whole| zero.saturating_add(whole as i128)),
        (Some(_), 8) => [of_float(edge.abs().to_bits(), edge < 0.0); 2],
        (Some(_), _) => {
            // Neighbouring floats have neighbouring ordinals.
            let nearest = edge as f32;
            let ordinal = of_float(nearest.abs().to_bits().into(), nearest < 0.0);
            let nearest = f64::from(nearest);
            [ordinal - i128::from(nearest > edge), ordinal + i128::from(nearest < edge)]
        }
    }
}
