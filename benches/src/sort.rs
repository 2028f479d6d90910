//! Scan and sort against their peers, in alternating rounds.
//!
//! On NVIDIA devices, `python3` must have PyTorch and CuPy. On others it must have NumPy and
//! PyOpenCL.

#[allow(dead_code, reason = "this benchmark has no textbook kernel")]
mod common;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use clkit::{Queue, Result};
use clkit_ops::Sorter;
use common::quartiles;

const ROUNDS: usize = 11;

type Outcome<T> = std::result::Result<T, Box<dyn Error>>;
/// A name, and a function that runs once and gives its seconds.
type Contender<'a> = (&'a str, Box<dyn FnMut() -> Outcome<f64> + 'a>);

fn peer<'a>(name: &'a str, len: usize, queue: &Queue) -> Outcome<Contender<'a>> {
    let mut python = Command::new("python3")
        .args(["-c", include_str!("sort_peers.py"), name, &len.to_string(), queue.device().name()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut requests, answers) =
        python.stdin.take().zip(python.stdout.take()).ok_or("no pipes")?;
    let mut answers = BufReader::new(answers).lines();
    println!("{name} {}", answers.next().ok_or("the peer did not start")??);
    let run = move || {
        writeln!(requests)?;
        Ok(answers.next().ok_or("the peer stopped")??.parse()?)
    };
    Ok((name, Box::new(run)))
}

fn seconds(queue: &Queue, work: impl FnOnce() -> Result<()>) -> Outcome<f64> {
    queue.finish()?;
    let clock = Instant::now();
    work()?;
    queue.finish()?;
    Ok(clock.elapsed().as_secs_f64())
}

/// Prints `amount` for each second. The last contender is the yardstick.
fn race(mut contenders: Vec<Contender<'_>>, amount: f64, unit: &str) -> Outcome<()> {
    let mut rates = vec![Vec::new(); contenders.len()];
    for _ in 0..=ROUNDS {
        for ((_, run), rates) in contenders.iter_mut().zip(&mut rates) {
            rates.push(amount / run()?);
        }
    }
    // The first round is the warm-up.
    let spreads: Vec<_> = rates.iter().map(|rates| quartiles(rates[1..].iter().copied())).collect();
    let yardstick = spreads[spreads.len() - 1][1];
    for ((name, _), [low, median, high]) in contenders.into_iter().zip(spreads) {
        let ratio = median / yardstick;
        println!("{name:15} {median:8.1} {unit} (quartiles {low:.1} to {high:.1})  {ratio:.3}x");
    }
    Ok(())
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
    let ours = || seconds(queue, || clkit_ops::inclusive_scan(queue, &values, &sums));
    let contenders = vec![("inclusive_scan", Box::new(ours) as _), peer(peer_name, len, queue)?];
    race(contenders, 8e-9 * len as f64, "GB/s")?;

    let mut right = 0.0f32;
    for (value, sum) in host.iter().zip::<Vec<f32>>(queue.read(&sums)?) {
        right += value;
        assert_eq!(sum, right, "a sum is wrong");
    }
    Ok(())
}

fn sort(queue: &Queue, len: usize, peer_name: &str) -> Outcome<()> {
    let mut host: Vec<_> = random_words().take(len).collect();
    let context = queue.context();
    let (unsorted, mut sorter) = (context.buffer_from(&host)?, Sorter::new());
    let mut keys = [context.buffer(len)?, context.buffer(len)?];
    let [first, second] = &mut keys;
    let with_sorter = || {
        queue.copy(&unsorted, first)?;
        seconds(queue, || sorter.sort(queue, &*first))
    };
    let alone = || {
        queue.copy(&unsorted, second)?;
        seconds(queue, || clkit_ops::sort(queue, &*second))
    };
    let contenders = vec![
        ("Sorter::sort", Box::new(with_sorter) as _),
        ("sort", Box::new(alone) as _),
        peer(peer_name, len, queue)?,
    ];
    race(contenders, 1e-6 * len as f64, "Mkeys/s")?;

    host.sort_unstable();
    for keys in keys {
        assert!(queue.read(&keys)? == host, "the keys are not sorted");
    }
    Ok(())
}

fn main() -> Outcome<()> {
    let queue = common::context()?.queue()?;
    if queue.device().vendor()?.contains("NVIDIA") {
        scan(&queue, 1 << 28, "PyTorch")?;
        sort(&queue, 1 << 26, "CuPy")
    } else {
        scan(&queue, 1 << 26, "NumPy")?;
        sort(&queue, 1 << 22, "PyOpenCL")
    }
}
