//! What to multiply, as the command line names it.

use std::fmt;
use std::str::FromStr;

use clkit_ops::{Activation, GemmPath};

pub const GPU_CASES: &str = "  f32:256 f32:512 f32:1024 f32:2048 f32:4096 f32:4097 f32:8192
  f32:1000x3000x700 f32:65536x64x64 f32:8192x32x8192 f32:32x8192x8192 f32:64x64x65536
  f32:8192x8192x32 f16:2048 f16:4096 f16:8192 bf16:4096 bf16:8192 f16:4097 f16:4096:mma bf16:4096:mma
  f16:2x4096x4096 f16:16x4096x4096 f16:32x4096x4096 f16:64x4096x4096 split:4097 split:4096:mma
  split:4096 split:4096:positive split:4096:tiny split:4096:huge split:4096:spread
  split:8192 split:8192:positive split:8192:tiny split:8192:huge split:8192:spread f64:4096
  f16:4096:relu f16:4096:gelu f16:4096:gelu:rows f32:4096:gelu";
pub const CPU_CASES: &str = "  f32:1024 f32:2048";

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    F32,
    F64,
    F16,
    Bf16,
    Split,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Data {
    Uniform,
    Positive,
    Tiny,
    Huge,
    Spread,
}

const MODES: &[(&str, Mode)] = &[
    ("f32", Mode::F32),
    ("f64", Mode::F64),
    ("f16", Mode::F16),
    ("bf16", Mode::Bf16),
    ("split", Mode::Split),
];
const TRANSPOSES: &[(&str, [bool; 2])] =
    &[("nn", [false, false]), ("nt", [false, true]), ("tn", [true, false]), ("tt", [true, true])];
const DATA: &[(&str, Data)] = &[
    ("uniform", Data::Uniform),
    ("positive", Data::Positive),
    ("tiny", Data::Tiny),
    ("huge", Data::Huge),
    ("spread", Data::Spread),
];
const PATHS: &[(&str, GemmPath)] =
    &[("portable", GemmPath::Portable), ("mma", GemmPath::MmaSync), ("wgmma", GemmPath::Wgmma)];
const FUSIONS: &[(&str, Activation)] =
    &[("bias", Activation::Identity), ("relu", Activation::Relu), ("gelu", Activation::Gelu)];
const PER_ROW: &str = "rows";

fn named<V: Copy>(table: &[(&str, V)], name: &str) -> Option<V> {
    table.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
}

/// The product of an `m` by `k` matrix and a `k` by `n` one. Each size is positive and fits `i32`.
#[derive(Clone, Copy)]
pub struct Case {
    pub mode: Mode,
    pub m: usize,
    pub n: usize,
    pub k: usize,
    /// Whether A and B are stored as their transposes.
    pub transposed: [bool; 2],
    pub data: Data,
    pub path: Option<GemmPath>,
    /// If there is one, the product also gets a bias.
    pub activation: Option<Activation>,
    pub is_bias_per_row: bool,
}

impl Case {
    /// The length of A's and B's stored rows.
    pub fn leading_dimensions(&self) -> [usize; 2] {
        let [a, b] = self.transposed;
        [if a { self.m } else { self.k }, if b { self.k } else { self.n }]
    }

    pub fn operations(&self) -> f64 {
        2.0 * self.m as f64 * self.n as f64 * self.k as f64
    }
}

fn parse_shape(shape: &str) -> Option<[usize; 3]> {
    let size = |text: &str| text.parse::<i32>().ok().filter(|&size| size > 0).map(|s| s as usize);
    match shape.split('x').map(size).collect::<Option<Vec<_>>>()?[..] {
        [n] => Some([n; 3]),
        [m, n, k] => Some([m, n, k]),
        _ => None,
    }
}

impl FromStr for Case {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let bad = |why: &str| format!("`{text}` is not a case: {why}; see --help");
        let mut words = text.split(':');
        let mode = words.next().and_then(|word| named(MODES, word));
        let mode = mode.ok_or_else(|| bad("it starts with no mode"))?;
        let shape = words.next().and_then(parse_shape);
        let [m, n, k] = shape.ok_or_else(|| bad("no shape follows the mode"))?;
        let mut case = Self {
            mode,
            m,
            n,
            k,
            transposed: [false; 2],
            data: Data::Uniform,
            path: None,
            activation: None,
            is_bias_per_row: false,
        };
        for word in words {
            match (
                named(TRANSPOSES, word),
                named(DATA, word),
                named(PATHS, word),
                named(FUSIONS, word),
            ) {
                (Some(transposed), ..) => case.transposed = transposed,
                (_, Some(data), ..) => case.data = data,
                (.., Some(path), _) => case.path = Some(path),
                (.., Some(activation)) => case.activation = Some(activation),
                _ if word == PER_ROW => case.is_bias_per_row = true,
                _ => return Err(bad(&format!("`{word}` is unknown"))),
            }
        }
        if case.is_bias_per_row {
            case.activation.get_or_insert(Activation::Identity);
        }
        if mode == Mode::F16 && !matches!(case.data, Data::Uniform | Data::Positive) {
            return Err(bad("f16 cannot hold that data"));
        }
        Ok(case)
    }
}

impl fmt::Display for Case {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fn name<V: PartialEq>(table: &[(&'static str, V)], value: V) -> Option<&'static str> {
            table.iter().find(|entry| entry.1 == value).map(|entry| entry.0)
        }

        let Self { mode, m, n, k, transposed, data, path, activation, is_bias_per_row } = *self;
        let shape = if m == n && n == k { n.to_string() } else { format!("{m}x{n}x{k}") };
        // The first entry of these tables is the default, which goes unsaid.
        let (transposes, data) = (name(&TRANSPOSES[1..], transposed), name(&DATA[1..], data));
        let path = path.and_then(|path| name(PATHS, path));
        let fusion = activation.and_then(|activation| name(FUSIONS, activation));
        let rows = is_bias_per_row.then_some(PER_ROW);
        let words = [name(MODES, mode), Some(&shape), transposes, data, path, fusion, rows];
        f.pad(&words.into_iter().flatten().collect::<Vec<_>>().join(":"))
    }
}
