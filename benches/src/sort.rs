//! Scan and sort against their peers, in alternating rounds.
//!
//! On NVIDIA devices, `python3` must have PyTorch, CuPy and PyOpenCL. On others it must have NumPy
//! and PyOpenCL.

#[allow(dead_code, reason = "this benchmark has no textbook kernel")]
mod common;
#[allow(dead_code, reason = "this benchmark makes its own random values")]
mod race;

use clkit::Queue;
use race::{Contender, Outcome, Peer, race, seconds};

const ROUNDS: usize = 11;

fn peer<'a>(name: &'a str, len: usize, queue: &Queue) -> Outcome<Contender<'a>> {
    let arguments = [name, &len.to_string(), queue.device().name()];
    let mut peer = Peer::start(name, include_str!("sort_peers.py"), &arguments)?;
    Ok((name, Box::new(move || peer.seconds(""))))
}

fn random_words() -> impl Iterator<Item = u32> {
    let mut state = 1u64;
    std::iter::repeat_with(move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 32) as u32
    })
}

fn scan(queue: &Queue, len: usize, peer_name: &str) -> Outcome<()> {
    // Sums of these values stay small, so they are exact in any order.
    let host: Vec<_> = random_words().take(len).map(|word| (word % 3) as f32 - 1.0).collect();
    let (values, sums) = (queue.context().buffer_from(&host)?, queue.context().buffer(len)?);
    let ours = || seconds(queue, 1, || clkit_ops::inclusive_scan(queue, &values, &sums));
    let contenders = vec![("inclusive_scan", Box::new(ours) as _), peer(peer_name, len, queue)?];
    race(contenders, ROUNDS, 8e-9 * len as f64, "GB/s")?;

    let mut right = 0.0f32;
    for (value, sum) in host.iter().zip::<Vec<f32>>(queue.read(&sums)?) {
        right += value;
        assert_eq!(sum, right, "a sum is wrong");
    }
    Ok(())
}

fn sort(queue: &Queue, len: usize, peer_names: &[&str]) -> Outcome<()> {
    let mut host: Vec<_> = random_words().take(len).collect();
    let context = queue.context();
    let (unsorted, mut keys) = (context.buffer_from(&host)?, context.buffer(len)?);
    let ours = || {
        queue.copy(&unsorted, &mut keys)?;
        queue.finish()?;
        seconds(queue, 1, || clkit_ops::sort(queue, &keys))
    };
    let mut contenders = vec![("sort", Box::new(ours) as _)];
    for name in peer_names {
        contenders.push(peer(name, len, queue)?);
    }
    race(contenders, ROUNDS, 1e-6 * len as f64, "Mkeys/s")?;

    host.sort_unstable();
    assert!(queue.read(&keys)? == host, "the keys are not sorted");
    Ok(())
}

fn main() -> Outcome<()> {
    let queue = common::context()?.queue()?;
    if queue.device().vendor()?.contains("NVIDIA") {
        scan(&queue, 1 << 28, "PyTorch")?;
        sort(&queue, 1 << 26, &["PyOpenCL", "CuPy"])
    } else {
        scan(&queue, 1 << 28, "NumPy")?;
        sort(&queue, 1 << 22, &["PyOpenCL"])
    }
}
