//! Compares a kernel's results with the expected values, within a tolerance.

use clkit::Scalar;
use half::f16;
use serde::{Deserialize, Serialize};

use crate::element::Element;
use crate::number::{Number, is_float};
use crate::structs::{Component, Layout};

const SHOWN_MISMATCHES: usize = 5;

/// How far a result may be from the expected value.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tolerance {
    /// The relative error. The default is 1e-5 for floats if `ulp` is `None`, and otherwise 0.
    pub rtol: Option<f64>,
    /// The absolute error. The default is 1e-6 for floats if `ulp` is `None`, and otherwise 0.
    pub atol: Option<f64>,
    /// A distance between floats, in units in the last place.
    pub ulp: Option<u64>,
    /// If the expected values come from a PNG: the largest error that its rounding can cause.
    pub rounding: Option<f64>,
}

/// The values that are outside the tolerance. Each component of a vector is one value.
#[derive(Debug)]
pub struct Mismatches {
    /// The number of such values.
    pub count: usize,
    /// The first few mismatches.
    pub first: Vec<Mismatch>,
}

/// One value that differs from the expected value.
#[derive(Debug, Serialize, Deserialize)]
pub struct Mismatch {
    /// The index of the element.
    pub index: usize,
    /// The component of a vector, or the byte of a struct.
    pub component: Option<usize>,
    /// For structs that are compared by field: the number that differs, such as `pos.y`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The kernel's value, as text.
    pub got: String,
    /// The expected value, as text.
    pub expected: String,
}

impl Mismatch {
    /// `position` counts components.
    fn new(element: Element, position: usize, [got, expected]: [String; 2]) -> Self {
        let component = (element.width > 1).then_some(position % element.width);
        Self { index: position / element.width, component, field: None, got, expected }
    }

    /// What follows the buffer's name to name the value, such as `[3][1]` or `[3].pos.y`.
    pub fn place(&self) -> String {
        match (&self.field, self.component) {
            (Some(field), _) => format!("[{}].{field}", self.index),
            (None, Some(component)) => format!("[{}][{component}]", self.index),
            (None, None) => format!("[{}]", self.index),
        }
    }
}

impl Tolerance {
    /// Compares the bytes of two buffers or images.
    pub fn compare(self, element: Element, got: &[u8], expected: &[u8]) -> Mismatches {
        // Comparing bytes is much faster. If they are equal, no numbers need to be compared.
        let got = if got == expected && self.rounding.is_none() { &[] } else { got };
        let pairs = element.numbers(got).zip(element.numbers(expected)).enumerate();
        let mut wrong =
            pairs.filter(|&(_, (got, expected))| !self.allows(element.scalar, got, expected));
        let mismatch = |(position, (got, expected)): (usize, (Number, Number))| {
            Mismatch::new(element, position, [got, expected].map(|it| it.to_text(element.scalar)))
        };
        let first: Vec<_> = wrong.by_ref().take(SHOWN_MISMATCHES).map(mismatch).collect();
        Mismatches { count: first.len() + wrong.count(), first }
    }

    /// Compares two buffers of structs field by field. The padding is left out.
    pub fn compare_structs(self, layout: &Layout, got: &[u8], expected: &[u8]) -> Mismatches {
        compare_fields(layout, got, expected, |scalar, got, expected| {
            let [got, expected] = [got, expected].map(|it| Number::from_bytes(it, scalar));
            self.allows(scalar, got, expected)
        })
    }

    fn allows(self, scalar: Scalar, got: Number, expected: Number) -> bool {
        let (x, y) = (got.as_f64(), expected.as_f64());
        if !x.is_finite() || !y.is_finite() {
            return x == y || x.is_nan() && y.is_nan();
        }
        let steps = rank(got, scalar).abs_diff(rank(expected, scalar));
        let error = match self.rounding {
            // A PNG holds only values from 0 to 1.
            Some(rounding) => (x.clamp(0.0, 1.0) - y).abs() - rounding,
            None if is_float(scalar) => (x - y).abs(),
            None => steps as f64,
        };
        let [rtol, atol] =
            if is_float(scalar) && self.ulp.is_none() { [1e-5, 1e-6] } else { [0.0; 2] };
        let allowed = self.atol.unwrap_or(atol) + self.rtol.unwrap_or(rtol) * y.abs();
        error <= allowed || steps <= self.ulp.filter(|_| is_float(scalar)).unwrap_or(0).into()
    }
}

/// Compares two buffers or images bit for bit. Only the padding of a vector of three is left out.
pub fn compare_bits(element: Element, got: &[u8], expected: &[u8]) -> Mismatches {
    let got = if got == expected { &[] } else { got };
    let pairs = element.components(got).zip(element.components(expected)).enumerate();
    let mut wrong = pairs.filter(|(_, (got, expected))| got != expected);
    let mismatch = |(position, (got, expected)): (usize, (&[u8], &[u8]))| {
        Mismatch::new(element, position, distinct_texts(element.scalar, got, expected))
    };
    let first: Vec<_> = wrong.by_ref().take(SHOWN_MISMATCHES).map(mismatch).collect();
    Mismatches { count: first.len() + wrong.count(), first }
}

/// Like [`compare_bits`], for structs. The padding is left out.
pub fn compare_struct_bits(layout: &Layout, got: &[u8], expected: &[u8]) -> Mismatches {
    compare_fields(layout, got, expected, |_, got, expected| got == expected)
}

fn compare_fields(
    layout: &Layout,
    got: &[u8],
    expected: &[u8],
    allows: impl Fn(Scalar, &[u8], &[u8]) -> bool,
) -> Mismatches {
    let (components, size) = (layout.components(), layout.size());
    let mut found = Mismatches { count: 0, first: Vec::new() };
    let structs = got.chunks_exact(size).zip(expected.chunks_exact(size)).enumerate();
    for (index, (got, expected)) in structs.filter(|(_, (got, expected))| got != expected) {
        for &component @ Component { offset, scalar, .. } in &components {
            let (got, expected) = (&got[component.range()], &expected[component.range()]);
            if allows(scalar, got, expected) {
                continue;
            }
            found.count += 1;
            if found.first.len() < SHOWN_MISMATCHES {
                let [got, expected] = distinct_texts(scalar, got, expected);
                let field = Some(layout.path_to(offset).trim_start_matches('.').to_owned());
                found.first.push(Mismatch { index, component: Some(offset), field, got, expected });
            }
        }
    }
    found
}

/// The texts of two numbers whose bits differ. All NaNs look alike, so those get their bits too.
fn distinct_texts(scalar: Scalar, got: &[u8], expected: &[u8]) -> [String; 2] {
    let mut texts = [got, expected].map(|it| Number::from_bytes(it, scalar).to_text(scalar));
    if texts[0] == texts[1] {
        for (text, bytes) in texts.iter_mut().zip([got, expected]) {
            let bits = bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
            *text += &format!(" ({bits:#x})");
        }
    }
    texts
}

/// The number's position among all values of its type. Zero has position 0, and neighbours differ
/// by 1.
fn rank(number: Number, scalar: Scalar) -> i128 {
    let float = match number {
        Number::Integer(integer) => return integer,
        Number::Float(float) => float,
    };
    let magnitude: i128 = match scalar {
        Scalar::Half => f16::from_f64(float.abs()).to_bits().into(),
        Scalar::Float => (float.abs() as f32).to_bits().into(),
        _ => float.abs().to_bits().into(),
    };
    if float < 0.0 { -magnitude } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bits_tell_zeros_and_nans_apart_but_not_padding() {
        let bytes = |bits: [u32; 4]| bits.map(u32::to_le_bytes).concat();
        let [got, expected] = [[1 << 31, 0x7fc0_0001, 5, 1], [0, 0x7fc0_0000, 5, 2]].map(bytes);
        let found = compare_bits(Element::vector(Scalar::Float, 3), &got, &expected);
        let texts: Vec<_> = found.first.iter().map(|it| [&it.got, &it.expected]).collect();
        assert_eq!(texts, [["-0.0", "0.0"], ["NaN (0x7fc00001)", "NaN (0x7fc00000)"]]);
    }

    #[test]
    fn tolerances_hold_at_their_edges() {
        let floats = |tolerance: Tolerance, got: f32, expected: f32| {
            tolerance.allows(
                Scalar::Float,
                Number::Float(got.into()),
                Number::Float(expected.into()),
            )
        };
        let (usual, two_steps) =
            (Tolerance::default(), Tolerance { ulp: Some(2), ..Tolerance::default() });
        assert!(floats(usual, 100.0009, 100.0) && !floats(usual, 100.0011, 100.0));
        assert!(floats(usual, f32::NAN, f32::NAN) && !floats(usual, f32::NAN, 1.0));
        assert!(!floats(usual, 1.0, f32::INFINITY) && !floats(two_steps, f32::MAX, f32::INFINITY));
        let least = 0f32.next_up();
        assert!(floats(two_steps, -least, least) && !floats(two_steps, -least, least.next_up()));
        let large = |offset: i128| Number::Integer((1 << 62) + offset);
        assert!(!usual.allows(Scalar::Long, large(1), large(0)));
        assert!(Tolerance { atol: Some(1.0), ..usual }.allows(Scalar::Long, large(1), large(0)));
    }
}
