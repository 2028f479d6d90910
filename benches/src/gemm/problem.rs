//! A case's random factors, which every contender gets.

use std::thread;

use clkit::{Buffer, Context};

use crate::case::{Case, Data};
use crate::element::Element;

pub struct Problem<T> {
    pub case: Case,
    pub a: Vec<T>,
    pub b: Vec<T>,
    /// Only a case with an activation uses it.
    pub bias: Vec<T>,
}

impl<T: Element> Problem<T> {
    pub fn random(case: Case) -> Self {
        let Case { m, n, k, data, .. } = case;
        let bias = random(data, m * k + k * n, if case.is_bias_per_row { m } else { n });
        Self { case, a: random(data, 0, m * k), b: random(data, m * k, k * n), bias }
    }

    /// A and B on the device.
    pub fn upload(&self, context: &Context) -> clkit::Result<[Buffer<T>; 2]> {
        Ok([context.buffer_from(&self.a)?, context.buffer_from(&self.b)?])
    }
}

/// How many of `len` items each of the host's threads takes.
pub fn share_of(len: usize) -> usize {
    len.div_ceil(thread::available_parallelism().map_or(1, usize::from))
}

/// Each value depends on its index alone, so the number of threads does not matter.
fn random<T: Element>(data: Data, first_index: usize, len: usize) -> Vec<T> {
    let (mut values, share) = (clkit::bytemuck::zeroed_vec(len), share_of(len));
    thread::scope(|scope| {
        for (part, start) in values.chunks_mut(share).zip((first_index..).step_by(share)) {
            scope.spawn(move || {
                for (value, index) in part.iter_mut().zip(start..) {
                    *value = T::rounded(draw(data, split_mix(index as u64)));
                }
            });
        }
    });
    values
}

fn draw(data: Data, bits: u64) -> f64 {
    let unit = (bits >> 11) as f64 / (1u64 << 53) as f64;
    let signed = 2.0 * unit - 1.0;
    match data {
        Data::Uniform => signed,
        Data::Positive => unit,
        Data::Tiny => signed * 1e-15,
        Data::Huge => signed * 1e15,
        Data::Spread => {
            let sign = 1.0 - 2.0 * (bits & 1) as f64;
            sign * (6.0 * std::f64::consts::LN_10 * signed).exp()
        }
    }
}

/// The output of SplitMix64 at this index.
fn split_mix(index: u64) -> u64 {
    let bits = (index + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}
