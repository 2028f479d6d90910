//! `clkit_ops::add` against the textbook kernel and PyTorch, in alternating rounds.
//!
//! PyTorch joins on NVIDIA devices, and `python3` must then have it.

mod common;

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::process::{Command, Stdio};
use std::time::Instant;

use common::quartiles;

const LEN: usize = 1 << 28;
const BATCH: usize = 20;
const ROUNDS: usize = 21;

type Outcome<T> = Result<T, Box<dyn Error>>;
/// Runs one batch, and gives its seconds.
type Batch<'a> = Box<dyn FnMut() -> Outcome<f64> + 'a>;

fn pytorch() -> Outcome<Batch<'static>> {
    let mut python = Command::new("python3")
        .args(["-c", include_str!("add_torch.py"), &LEN.to_string(), &BATCH.to_string()])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let (mut requests, answers) =
        python.stdin.take().zip(python.stdout.take()).ok_or("no pipes")?;
    let mut answers = BufReader::new(answers).lines();
    println!("PyTorch {}", answers.next().ok_or("PyTorch did not start")??);
    Ok(Box::new(move || {
        writeln!(requests)?;
        Ok(answers.next().ok_or("PyTorch stopped")??.parse()?)
    }))
}

fn random(mut state: u64) -> Vec<f32> {
    let next = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    std::iter::repeat_with(next).take(LEN).collect()
}

fn main() -> Outcome<()> {
    let context = common::context()?;
    let queue = context.queue()?;
    let textbook = context.build(common::TEXTBOOK_ADD)?.kernel("add")?;
    let (host_a, host_b, poison) = (random(1), random(2), vec![f32::NAN; LEN]);
    let (a, b) = (context.buffer_from(&host_a)?, context.buffer_from(&host_b)?);
    let (mut our_sum, mut textbook_sum) =
        (context.buffer_from(&poison)?, context.buffer_from(&poison)?);

    let batch = |launch: &mut dyn FnMut() -> clkit::Result<()>| {
        let clock = Instant::now();
        (0..BATCH).try_for_each(|_| launch())?;
        queue.finish()?;
        Ok(clock.elapsed().as_secs_f64())
    };
    let mut ours = || clkit_ops::add(&queue, &a, &b, &mut our_sum);
    // SAFETY: each work-item has its own element.
    let mut plain =
        || unsafe { queue.launch(&textbook, LEN, (&a, &b, &mut textbook_sum, LEN as i32)) };
    let mut contenders: Vec<(_, Batch<'_>)> = vec![
        ("clkit_ops::add", Box::new(|| batch(&mut ours))),
        ("textbook", Box::new(|| batch(&mut plain))),
    ];
    if context.device().vendor()?.contains("NVIDIA") {
        contenders.push(("PyTorch", pytorch()?));
    }

    let mut rates = vec![Vec::new(); contenders.len()];
    for _ in 0..=ROUNDS {
        for ((_, batch), rates) in contenders.iter_mut().zip(&mut rates) {
            rates.push((3 * size_of::<f32>() * LEN * BATCH) as f64 / batch()? / 1e9);
        }
    }
    // The first round is the warm-up, and the last contender is the yardstick.
    let spreads: Vec<_> = rates.iter().map(|rates| quartiles(rates[1..].iter().copied())).collect();
    let yardstick = spreads[spreads.len() - 1][1];
    for ((name, _), [low, median, high]) in contenders.into_iter().zip(spreads) {
        println!(
            "{name:15} {median:6.0} GB/s (quartiles {low:.0} to {high:.0})  {:.3}x",
            median / yardstick
        );
    }

    for sum in [our_sum, textbook_sum] {
        let expected = host_a.iter().zip(&host_b).map(|(a, b)| a + b);
        assert!(queue.read(&sum)?.into_iter().eq(expected), "a sum is wrong");
    }
    Ok(())
}
