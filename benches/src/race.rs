//! Times contenders in alternating rounds. A contender may be a Python program.

use std::error::Error;
use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{ChildStdin, ChildStdout, Command, Stdio};
use std::time::Instant;

use crate::common::quartiles;

pub type Outcome<T> = Result<T, Box<dyn Error>>;
/// A name, and a function that runs one batch and gives its seconds.
pub type Contender<'a> = (&'a str, Box<dyn FnMut() -> Outcome<f64> + 'a>);

/// A Python program that names its library on the first line. It then answers each line of input
/// with a number of seconds.
pub struct Peer {
    requests: ChildStdin,
    answers: Lines<BufReader<ChildStdout>>,
}

impl Peer {
    pub fn start(name: &str, script: &str, arguments: &[&str]) -> Outcome<Self> {
        let mut python = Command::new("python3")
            .args(["-c", script])
            .args(arguments)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let (requests, answers) =
            python.stdin.take().zip(python.stdout.take()).ok_or("no pipes")?;
        let mut answers = BufReader::new(answers).lines();
        println!("{name} {}", answers.next().ok_or(format!("{name} did not start"))??);
        Ok(Self { requests, answers })
    }

    pub fn seconds(&mut self, request: &str) -> Outcome<f64> {
        writeln!(self.requests, "{request}")?;
        Ok(self.answers.next().ok_or("the peer stopped")??.parse()?)
    }
}

/// The seconds that `calls` calls of `work` take, until the queue has finished them.
pub fn seconds(
    queue: &clkit::Queue,
    calls: usize,
    mut work: impl FnMut() -> clkit::Result<()>,
) -> Outcome<f64> {
    let clock = Instant::now();
    (0..calls).try_for_each(|_| work())?;
    queue.finish()?;
    Ok(clock.elapsed().as_secs_f64())
}

/// Prints each contender's rate, where one batch does `amount`. The last one is the yardstick.
pub fn race(
    mut contenders: Vec<Contender<'_>>,
    rounds: usize,
    amount: f64,
    unit: &str,
) -> Outcome<()> {
    let mut rates = vec![Vec::new(); contenders.len()];
    for _ in 0..=rounds {
        for ((_, batch), rates) in contenders.iter_mut().zip(&mut rates) {
            rates.push(amount / batch()?);
        }
    }
    // The first round is the warm-up.
    let spreads: Vec<_> = rates.iter().map(|rates| quartiles(rates[1..].iter().copied())).collect();
    let yardstick = spreads[spreads.len() - 1][1];
    for ((name, _), [low, median, high]) in contenders.into_iter().zip(spreads) {
        let ratio = median / yardstick;
        println!("{name:15} {median:7.1} {unit} (quartiles {low:.1} to {high:.1})  {ratio:.3}x");
    }
    Ok(())
}

/// Floats from 0 to 1.
pub fn random(mut state: u64, len: usize) -> Vec<f32> {
    let next = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        (state >> 40) as f32 / (1 << 24) as f32
    };
    std::iter::repeat_with(next).take(len).collect()
}
