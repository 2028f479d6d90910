//! `gemv`, `transpose` and `gemm_batched` against their peers, in alternating rounds.
//!
//! The peer is PyTorch, which calls cuBLAS, on NVIDIA devices. Elsewhere it is NumPy, which calls
//! OpenBLAS. `python3` must have it. Arguments select the subjects whose names contain them.

#[allow(dead_code, reason = "this benchmark has no textbook kernel")]
mod common;
mod race;

use clkit::{Buffer, Queue};
use clkit_ops::{Batch, Matrix, Vector, gemm, gemm_batched, gemv, transpose};
use race::{Contender, Outcome, Peer, race, random, seconds};

const ROUNDS: usize = 11;

/// `count` square matrices in `a`, and room for as many in `output`.
struct Operands {
    count: usize,
    side: usize,
    host: Vec<f32>,
    a: Buffer<f32>,
    b: Buffer<f32>,
    output: Buffer<f32>,
}

impl Operands {
    fn new(queue: &Queue, [count, side]: [usize; 2]) -> Outcome<Self> {
        let (context, host) = (queue.context(), random(1, count * side * side));
        let (a, b) = (context.buffer_from(&host)?, context.buffer_from(&host)?);
        Ok(Self { count, side, a, b, output: context.buffer(host.len())?, host })
    }

    fn run(&mut self, queue: &Queue, subject: &str) -> clkit::Result<()> {
        let Self { count, side, .. } = *self;
        let (a, b) =
            (Matrix::row_major(&self.a, side, side), Matrix::row_major(&self.b, side, side));
        let x = Vector::new(&self.b, side);
        let y = Vector::new(&self.output, side);
        match subject {
            "gemv-rows" => gemv(queue, 1.0, a, x, 0.0, y),
            "gemv-columns" => gemv(queue, 1.0, a.transposed(), x, 0.0, y),
            "copy" => queue.copy(&self.a, &mut self.output),
            "transpose" => transpose(queue, a, Matrix::row_major(&mut self.output, side, side)),
            "batched" => {
                let c = Batch::new(Matrix::row_major(&mut self.output, side, side), count);
                gemm_batched(queue, 1.0, Batch::new(a, count), Batch::new(b, count), 0.0, c)
                    .map(drop)
            }
            _ => (0..count).map(|i| i * side * side).try_for_each(|start| {
                let c = Matrix::row_major(&mut self.output, side, side).offset(start);
                gemm(queue, 1.0, a.offset(start), b.offset(start), 0.0, c).map(drop)
            }),
        }
    }

    /// Compares about a thousand elements of the output with the host's results.
    fn check(&self, queue: &Queue, subject: &str) -> Outcome<()> {
        let (side, host) = (self.side, &self.host);
        let len = if subject.starts_with("gemv") { side } else { host.len() };
        let output = queue.read(&self.output.slice(..len)?)?;
        let dot = |a: usize, a_step: usize, b: usize, b_step: usize| -> f64 {
            (0..side).map(|l| f64::from(host[a + l * a_step] * host[b + l * b_step])).sum()
        };
        for at in (0..len).rev().step_by((len / 1000) | 1) {
            let (line, column) = (at / side, at % side);
            let expected = match subject {
                "gemv-rows" => dot(at * side, 1, 0, 1),
                "gemv-columns" => dot(at, side, 0, 1),
                "copy" => host[at].into(),
                "transpose" => host[column * side + line].into(),
                _ => dot(line * side, 1, line / side * side * side + column, side),
            };
            let error = (f64::from(output[at]) - expected).abs();
            assert!(error <= 1e-5 * expected, "{subject} is wrong at {at}");
        }
        Ok(())
    }
}

fn main() -> Outcome<()> {
    let context = common::context()?;
    let queue = context.queue()?;
    let is_nvidia = context.device().vendor()?.contains("NVIDIA");
    let library = if is_nvidia { "torch" } else { "numpy" };
    let mut peer = Peer::start(library, include_str!("blas_peer.py"), &[library])?;
    let (side, calls) = if is_nvidia { (16384, 40) } else { (4096, 4) };
    let mut filters: Vec<_> = std::env::args().skip(1).collect();
    filters.retain(|filter| !filter.starts_with('-'));

    let groups: [([usize; 2], &[&str]); 3] = [
        ([1, side], &["gemv-rows", "gemv-columns", "copy", "transpose"]),
        ([4096, 32], &["batched", "loop"]),
        ([512, 128], &["batched"]),
    ];
    for (size @ [count, side], subjects) in groups {
        let mut operands = Operands::new(&queue, size)?;
        for &subject in subjects {
            if !filters.is_empty() && !filters.iter().any(|filter| subject.contains(filter)) {
                continue;
            }
            queue.fill(&mut operands.output, f32::NAN)?;
            println!("{subject}, {count} of {side} x {side}");
            let calls = if subject == "loop" { 1 } else { calls };
            let (each, unit) = match subject {
                "gemv-rows" | "gemv-columns" => (4, "GB/s"),
                "copy" | "transpose" => (8, "GB/s"),
                _ => (2 * side, "GFLOP/s"),
            };
            let request = format!("{subject} {count} {side} {calls}");
            let contenders: Vec<Contender<'_>> = vec![
                ("clkit", Box::new(|| seconds(&queue, calls, || operands.run(&queue, subject)))),
                (library, Box::new(|| peer.seconds(&request))),
            ];
            race(contenders, ROUNDS, (calls * count * side * side * each) as f64 / 1e9, unit)?;
            operands.check(&queue, subject)?;
        }
    }
    Ok(())
}
