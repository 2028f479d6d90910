//! Times the contenders of one case in turns, checks their results and prints the line.

use std::time::Instant;

use crate::Outcome;
use crate::common::quartiles;
use crate::element::Element;
use crate::problem::Problem;
use crate::reference::Reference;

const ROUNDS: usize = 11;
const BATCH_SECONDS: f64 = 0.02;
/// A longer call hides the cost of changing contenders, and needs no warm-up in each turn.
const LONG_CALL_SECONDS: f64 = 0.1;
/// A contender with longer calls sits out three rounds in four.
const SLOW_CALL_SECONDS: f64 = 1.0;

/// One way to compute a case's product, into an output of its own.
pub trait Contender<T> {
    /// Computes the product this many times, and waits for the last.
    fn multiply(&mut self, calls: usize) -> Outcome<()>;

    /// Fills the output with NaNs, and waits for that.
    fn poison(&mut self) -> Outcome<()>;

    fn read(&self, c: &mut [T]) -> Outcome<()>;

    /// Called before each turn, untimed.
    fn begin_turn(&mut self) -> Outcome<()> {
        Ok(())
    }

    /// Called after each turn, untimed.
    fn end_turn(&mut self) {}

    /// Whether it applies the case's bias and activation.
    fn is_fused(&self) -> bool {
        false
    }

    /// Which of its kernels ran, if it can tell.
    fn path(&self) -> Option<String> {
        None
    }
}

pub type Boxed<'a, T> = Box<dyn Contender<T> + 'a>;

/// A contender and its timings. One that fails drops out, and the others go on.
pub struct Entry<'a, T> {
    name: &'static str,
    contender: Outcome<Boxed<'a, T>>,
    call_seconds: f64,
    samples: Vec<f64>,
}

impl<'a, T: Element> Entry<'a, T> {
    pub fn new(name: &'static str, contender: Outcome<Boxed<'a, T>>) -> Self {
        Self { name, contender, call_seconds: 0.0, samples: Vec::new() }
    }

    fn turn<R>(&mut self, action: impl FnOnce(&mut dyn Contender<T>) -> Outcome<R>) -> Option<R> {
        let contender = self.contender.as_mut().ok()?;
        let outcome = contender.begin_turn().and_then(|()| action(contender.as_mut()));
        contender.end_turn();
        outcome.map_err(|error| self.contender = Err(error)).ok()
    }

    /// Has the kernels built, and finds how long a call takes.
    fn calibrate(&mut self) {
        let call_seconds = self.turn(|contender| {
            contender.multiply(1)?;
            let mut seconds = time(contender, 1)?;
            if seconds < BATCH_SECONDS / 4.0 {
                // One short call is mostly the wait for its end.
                seconds = time(contender, calls_in(BATCH_SECONDS / 2.0, seconds))?;
            }
            // Only the timed calls can then have made the result.
            contender.poison()?;
            Ok(seconds)
        });
        self.call_seconds = call_seconds.unwrap_or_default();
    }

    fn sample(&mut self, round: usize) {
        let call_seconds = self.call_seconds;
        if call_seconds > SLOW_CALL_SECONDS && !round.is_multiple_of(4) {
            return;
        }
        let sample = self.turn(|contender| {
            if call_seconds < LONG_CALL_SECONDS {
                contender.multiply(1)?;
            }
            time(contender, calls_in(BATCH_SECONDS, call_seconds))
        });
        self.samples.extend(sample);
    }

    fn score(self, problem: &Problem<T>, reference: &Reference, c: &mut [T]) -> Outcome<Score> {
        let contender = self.contender?;
        contender.read(c)?;
        let operations = problem.case.operations();
        let rates = quartiles(self.samples.iter().map(|seconds| operations / seconds / 1e9));
        let error = match contender.is_fused() {
            true => reference.fused(problem).error_of(c),
            false => reference.error_of(c),
        };
        Ok(Score { path: contender.path(), rates, error })
    }
}

struct Score {
    path: Option<String>,
    /// The quartiles in GFLOP/s.
    rates: [f64; 3],
    error: f64,
}

fn calls_in(seconds: f64, call_seconds: f64) -> usize {
    ((seconds / call_seconds).round() as usize).max(1)
}

/// The seconds for each call of a batch.
fn time<T>(contender: &mut dyn Contender<T>, calls: usize) -> Outcome<f64> {
    let clock = Instant::now();
    contender.multiply(calls)?;
    Ok(clock.elapsed().as_secs_f64() / calls as f64)
}

/// Says whether every contender was right. The first is the one compared with the rest.
pub fn hold<T: Element>(problem: &Problem<T>, mut entries: Vec<Entry<'_, T>>) -> bool {
    let (case, reference) = (problem.case, Reference::of(problem));
    entries.iter_mut().for_each(Entry::calibrate);
    for round in 0..ROUNDS {
        entries.iter_mut().for_each(|entry| entry.sample(round));
    }

    let mut c = clkit::bytemuck::zeroed_vec(case.m * case.n);
    let (mut columns, mut our_rate, mut all_right) = (Vec::new(), None, true);
    for (place, entry) in entries.into_iter().enumerate() {
        let name = entry.name;
        match entry.score(problem, &reference, &mut c) {
            Ok(Score { path, rates: [low, median, high], error }) => {
                let path = path.map(|path| format!(" {path}")).unwrap_or_default();
                let digits = usize::from(median < 1000.0);
                let rates = format!("{median:.digits$} ({low:.digits$}-{high:.digits$})");
                let ratio = our_rate.map(|ours: f64| format!(" {:.3}x", ours / median));
                let is_right = error <= reference.tolerance;
                let (ratio, verdict) =
                    (ratio.unwrap_or_default(), if is_right { "" } else { " WRONG" });
                columns.push(format!("{name}{path} {rates} {error:.2e}{verdict}{ratio}"));
                all_right &= is_right;
                if place == 0 {
                    our_rate = Some(median);
                }
            }
            Err(error) => {
                columns.push(format!("{name} FAILED: {error}"));
                all_right = false;
            }
        }
    }
    println!("{case:19} {}", columns.join(" | "));
    all_right
}
