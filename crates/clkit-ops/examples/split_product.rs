//! Splits one matrix product over all devices, both local and remote.
//!
//! Each device gets all of B, and then takes blocks of A's rows until none is left. So a faster
//! device does more of the work. The only argument is the number of rows, which is 2048 by default.
#![forbid(unsafe_code)]

use std::error::Error;
use std::sync::Mutex;
use std::thread;

use clkit::{Context, Device};
use clkit_ops::{Matrix, gemm};

/// Some rows of A, and the same rows of C.
type Block<'a> = (&'a [f32], &'a mut [f32]);

const BLOCKS_PER_DEVICE: usize = 4;

fn main() -> Result<(), Box<dyn Error>> {
    let n: usize = std::env::args().nth(1).map_or(Ok(2048), |text| text.parse())?;
    let devices: Vec<_> = Device::all()?.into_iter().filter(Device::is_usable).collect();
    if devices.is_empty() {
        // This error says what was found, and names a platform that failed.
        Device::best()?;
    }
    if n < devices.len() {
        return Err("give at least one row for each device".into());
    }

    // Small whole numbers make every sum exact, on any device.
    let a: Vec<_> = (0..n * n).map(|i| (i % 7) as f32 - 2.0).collect();
    let b: Vec<_> = (0..n * n).map(|i| (i % 11) as f32 - 4.0).collect();
    let mut c = vec![f32::NAN; n * n];

    let block = (n / (BLOCKS_PER_DEVICE * devices.len())).max(1) * n;
    let mut blocks = a.chunks(block).zip(c.chunks_mut(block));
    let first_blocks: Vec<_> = blocks.by_ref().take(devices.len()).collect();
    let other_blocks = Mutex::new(blocks);
    let next_block = || other_blocks.lock().unwrap().next();
    let rows = thread::scope(|scope| {
        let start = |(device, first)| {
            let (b, blocks) = (&b, [first].into_iter().chain(std::iter::from_fn(next_block)));
            scope.spawn(move || multiply(device, n, b, blocks))
        };
        let workers: Vec<_> = devices.iter().zip(first_blocks).map(start).collect();
        workers.into_iter().map(|worker| worker.join().unwrap()).collect::<Result<Vec<_>, _>>()
    })?;

    for (device, rows) in devices.iter().zip(rows) {
        let place = if device.is_remote() { "a server" } else { "this machine" };
        println!("{rows} rows by {} on {}", device.name(), device.server().unwrap_or(place));
    }
    // C·x must equal A·(B·x). That is much less work than a second product.
    let x: Vec<_> = (1..=n).map(|i| i as f64).collect();
    if times(&c, &x) != times(&a, &times(&b, &x)) {
        return Err("the product is wrong".into());
    }
    println!("the {n} x {n} product is correct");
    Ok(())
}

/// Computes these blocks of C on one device, and returns how many rows they had.
fn multiply<'a>(
    device: &Device,
    n: usize,
    b: &[f32],
    blocks: impl Iterator<Item = Block<'a>>,
) -> clkit::Result<usize> {
    // With one context for each device, the devices can be of different platforms.
    let context = Context::new(device)?;
    let (queue, b) = (context.queue()?, context.buffer_from(b)?);
    let mut done = 0;
    for (a, c) in blocks {
        let rows = a.len() / n;
        let (a, mut product) = (context.buffer_from(a)?, context.buffer(c.len())?);
        let (a, b) = (Matrix::row_major(&a, rows, n), Matrix::row_major(&b, n, n));
        gemm(&queue, 1.0, a, b, 0.0, Matrix::row_major(&mut product, rows, n))?;
        queue.read_into(&product, c)?;
        done += rows;
    }
    Ok(done)
}

/// A square matrix times a vector, on the host.
fn times(matrix: &[f32], x: &[f64]) -> Vec<f64> {
    let dot = |row: &[f32]| row.iter().zip(x).map(|(&element, x)| f64::from(element) * x).sum();
    matrix.chunks(x.len()).map(dot).collect()
}
