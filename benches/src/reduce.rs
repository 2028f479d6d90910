//! Maps and reductions of 2^28 floats against their peer, in alternating rounds.
//!
//! The peer is PyTorch on NVIDIA devices, and NumPy on others. `python3` must have it. Arguments
//! select the subjects whose names contain them.

#[allow(dead_code, reason = "this benchmark has no textbook kernel")]
mod common;
mod race;

use clkit::{Buffer, Queue, Result};
use clkit_ops::{Input, Lanes, Matrix, Vector, argmax, dot, map, map_matrix, max, norm, sum};
use race::{Contender, Outcome, Peer, race, random, seconds};

const SIDE: usize = 1 << 14;
const LEN: usize = SIDE * SIDE;
const ROUNDS: usize = 11;

/// The name of each subject, and how many floats it moves for each element.
const SUBJECTS: [(&str, usize); 11] = [
    ("map-add", 3),
    ("map-unaligned", 3),
    ("map-exp", 2),
    ("map-row", 2),
    ("sum", 1),
    ("sum-rows", 1),
    ("sum-columns", 1),
    ("max", 1),
    ("argmax", 1),
    ("dot", 2),
    ("norm", 1),
];

struct Operands {
    host: [Vec<f32>; 2],
    x: Buffer<f32>,
    y: Buffer<f32>,
    output: Buffer<f32>,
    index: Buffer<u64>,
}

impl Operands {
    fn run(&self, queue: &Queue, subject: &str) -> Result<()> {
        let Self { x, y, output, index, .. } = self;
        let square = |buffer| Matrix::row_major(buffer, SIDE, SIDE);
        let (one, line) = (Vector::new(output, 1), Vector::new(output, SIDE));
        let add = |[x, y, output]: [Vector<'_, f32>; 3]| {
            map(queue, "x + y", &[Input::vector("x", x), Input::vector("y", y)], output)
        };
        match subject {
            "map-add" => add([x, y, output].map(Vector::from)),
            "map-unaligned" => add([x, y, output].map(|it| Vector::new(it, LEN - 1).offset(1))),
            "map-exp" => map(queue, "exp(x)", &[Input::vector("x", x)], output),
            "map-row" => {
                let inputs = [Input::matrix("x", square(x)), Input::row("y", Vector::new(y, SIDE))];
                map_matrix(queue, "x + y", &inputs, square(output))
            }
            "sum" => sum(queue, x, one),
            "sum-rows" => sum(queue, Lanes::rows(square(x)), line),
            "sum-columns" => sum(queue, Lanes::columns(square(x)), line),
            "max" => max(queue, x, one),
            "argmax" => argmax(queue, x, index),
            "dot" => dot(queue, x, y, one),
            _ => norm(queue, x, one),
        }
    }

    /// Compares the last results of `subject` with those of the host.
    fn check(&self, queue: &Queue, subject: &str) -> Result<()> {
        let [x, y] = [0, 1].map(|which| move |at: usize| f64::from(self.host[which][at]));
        let greatest = || (0..LEN).fold(0, |best, at| if x(at) > x(best) { at } else { best });
        let (range, expected): (_, &dyn Fn(usize) -> f64) = match subject {
            "map-add" | "map-unaligned" => (LEN - 2 * SIDE..LEN, &|at| x(at) + y(at)),
            "map-exp" => (LEN - 2 * SIDE..LEN, &|at| x(at).exp()),
            "map-row" => (LEN - 2 * SIDE..LEN, &|at| x(at) + y(at % SIDE)),
            "sum" => (0..1, &|_| (0..LEN).map(x).sum()),
            "sum-rows" => (0..SIDE, &|row| (0..SIDE).map(|at| x(row * SIDE + at)).sum()),
            "sum-columns" => (SIDE - 99..SIDE, &|at| (0..SIDE).map(|row| x(row * SIDE + at)).sum()),
            "max" => (0..1, &|_| x(greatest())),
            "argmax" => {
                assert_eq!(queue.read(&self.index)?, [greatest() as u64]);
                return Ok(());
            }
            "dot" => (0..1, &|_| (0..LEN).map(|at| x(at) * y(at)).sum()),
            _ => (0..1, &|_| (0..LEN).map(|at| x(at) * x(at)).sum::<f64>().sqrt()),
        };
        for (at, found) in range.clone().zip(queue.read(&self.output.slice(range)?)?) {
            let error = (f64::from(found) / expected(at) - 1.0).abs();
            assert!(error < 1e-6, "result {at} of {subject} has an error of {error}");
        }
        Ok(())
    }
}

fn main() -> Outcome<()> {
    let filters: Vec<_> = std::env::args().skip(1).filter(|it| it != "--bench").collect();
    let context = common::context()?;
    let queue = context.queue()?;
    let is_nvidia = context.device().vendor()?.contains("NVIDIA");
    let (library, calls) = if is_nvidia { ("PyTorch", 20) } else { ("NumPy", 1) };
    let arguments = [library, &SIDE.to_string(), &calls.to_string()];
    let mut peer = Peer::start(library, include_str!("reduce_peer.py"), &arguments)?;

    let host = [1, 2].map(|seed| random(seed, LEN));
    let (x, y) = (context.buffer_from(&host[0])?, context.buffer_from(&host[1])?);
    let mut operands =
        Operands { host, x, y, output: context.buffer(LEN)?, index: context.buffer(1)? };
    for (subject, floats) in SUBJECTS {
        if !filters.is_empty() && !filters.iter().any(|filter| subject.contains(filter)) {
            continue;
        }
        queue.fill(&mut operands.output, f32::NAN)?;
        let contenders: Vec<Contender<'_>> = vec![
            (subject, Box::new(|| seconds(&queue, calls, || operands.run(&queue, subject)))),
            (library, Box::new(|| peer.seconds(subject))),
        ];
        race(contenders, ROUNDS, (floats * size_of::<f32>() * LEN * calls) as f64 / 1e9, "GB/s")?;
        operands.check(&queue, subject)?;
    }
    Ok(())
}
