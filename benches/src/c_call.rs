//! The host's cost of `clkit_sgemm`, against the same call of `gemm` in Rust.
//!
//! First run `cargo build --release -p clkit-c`.

#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod common;

use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Instant;

use clkit_ops::{Matrix, gemm};
use common::quartiles;

const N: usize = 4;
const CALLS: usize = 200;
const ROUNDS: usize = 400;

type Handle = *mut c_void;
#[rustfmt::skip]
type Sgemm = unsafe extern "C" fn(
    Handle, i32, i32, i32, usize, usize, usize, f32, Handle, usize, usize, Handle, usize, usize,
    f32, Handle, usize, usize, u32, *mut Handle, *mut Handle,
) -> i32;

/// Microseconds a call. The queue is held back, so that the device does not compete with the host.
fn time(queue: &clkit::Queue, mut call: impl FnMut()) -> clkit::Result<f64> {
    let gate = queue.context().user_event()?;
    queue.non_blocking().after(gate.event()).barrier()?;
    let clock = Instant::now();
    (0..CALLS).for_each(|_| call());
    let elapsed = clock.elapsed();
    gate.complete()?;
    queue.finish()?;
    Ok(elapsed.as_secs_f64() * 1e6 / CALLS as f64)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let name = libloading::library_filename("clkit");
    let path =
        std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../target/release").join(name);
    // SAFETY: the library is ours, and this is the function's signature in `clkit.h`.
    let sgemm = unsafe {
        *Box::leak(Box::new(libloading::Library::new(path)?)).get::<Sgemm>("clkit_sgemm")?
    };

    let context = common::context()?;
    let (queue, ones) = (context.queue()?, [1f32; N * N]);
    let (a, b) = (context.buffer_from(&ones)?, context.buffer_from(&ones)?);
    let mut c = context.buffer_from(&ones)?;
    let (raw_queue, raw_a, raw_b, raw_c) = (queue.as_raw(), a.as_raw()?, b.as_raw()?, c.as_raw()?);
    let (a, b) = (Matrix::row_major(&a, N, N), Matrix::row_major(&b, N, N));

    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let in_rust = time(&queue, || {
            gemm(&queue, 1.0, a, b, 1.0, Matrix::row_major(&mut c, N, N)).unwrap();
        })?;
        let in_c = time(&queue, || {
            // SAFETY: the handles are live, and all work is on one in-order queue.
            #[rustfmt::skip]
            let status = unsafe {
                sgemm(raw_queue, 101, 111, 111, N, N, N, 1.0, raw_a, 0, N, raw_b, 0, N, 1.0, raw_c,
                    0, N, 0, null_mut(), null_mut())
            };
            assert_eq!(status, 0);
        })?;
        rounds.push([in_rust, in_c, in_c - in_rust]);
    }
    assert_eq!(queue.read(&c)?, [(1 + 2 * ROUNDS * CALLS * N) as f32; N * N]);

    for (column, name) in ["Rust", "C", "C minus Rust"].into_iter().enumerate() {
        let [low, median, high] = quartiles(rounds.iter().map(|round| round[column]));
        println!("{name:>12}: {median:.2} µs a call (quartiles {low:.2} to {high:.2})");
    }
    Ok(())
}
