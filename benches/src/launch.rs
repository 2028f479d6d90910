//! The host's cost of a checked launch with four arguments, against the same calls in C.

mod common;

use std::time::Instant;

use common::quartiles;

const LEN: usize = 64;
const LAUNCHES: usize = 500;
const ROUNDS: usize = 400;

#[link(name = "peers", kind = "static")]
#[link(name = "OpenCL")]
unsafe extern "C" {
    fn c_prepare(
        platform: usize,
        device: usize,
        source: *const u8,
        bytes: usize,
        ones: *const f32,
        len: usize,
    );
    safe fn c_launch(launches: usize, len: usize);
    safe fn c_finish();
    fn c_read(sums: *mut f32, len: usize);
}

/// Microseconds a launch: until the last is issued, and until the last has run.
fn time(launch: impl FnOnce(), finish: impl FnOnce()) -> [f64; 2] {
    let clock = Instant::now();
    launch();
    let issued = clock.elapsed();
    finish();
    [issued, clock.elapsed()].map(|time| time.as_secs_f64() * 1e6 / LAUNCHES as f64)
}

fn main() -> clkit::Result<()> {
    let context = common::context()?;
    let (source, ones, index) = (common::TEXTBOOK_ADD, [1f32; LEN], context.device().index());
    // SAFETY: each pointer comes with its length.
    unsafe {
        c_prepare(index.platform, index.device, source.as_ptr(), source.len(), ones.as_ptr(), LEN)
    };
    let (queue, add) = (context.queue()?, context.build(source)?.kernel("add")?);
    assert!(add.signature().is_checked());
    let inputs = [context.buffer_from(&ones)?, context.buffer_from(&ones)?];
    let mut sums = [context.buffer_from(&ones)?, context.buffer_from(&ones)?];

    let in_c = || time(|| c_launch(LAUNCHES, LEN), || c_finish());
    let mut in_clkit = || {
        let launch = || {
            for turn in (0..LAUNCHES).map(|i| i % 2) {
                let arguments =
                    (&inputs[turn], &inputs[1 - turn], &mut sums[turn], (LEN - turn) as i32);
                // SAFETY: each work-item has its own element.
                unsafe { queue.launch(&add, LEN, arguments) }.unwrap();
            }
        };
        time(launch, || queue.finish().unwrap())
    };
    // Each goes first in every other round, and the first round is the warm-up.
    let round = |round: usize| match round % 2 {
        0 => (in_c(), in_clkit()),
        _ => {
            let clkit = in_clkit();
            (in_c(), clkit)
        }
    };
    report(&(0..=ROUNDS).map(round).collect::<Vec<_>>()[1..]);

    let mut sums_in_c = [0.0; LEN];
    // SAFETY: the pointer comes with its length.
    unsafe { c_read(sums_in_c.as_mut_ptr(), LEN) };
    assert!(sums_in_c == [2.0; LEN] && queue.read(&sums[0])? == [2.0; LEN]);
    Ok(())
}

fn report(rounds: &[([f64; 2], [f64; 2])]) {
    for (stage, name) in ["issued", "run"].into_iter().enumerate() {
        let [_, c, _] = quartiles(rounds.iter().map(|(c, _)| c[stage]));
        let [_, clkit, _] = quartiles(rounds.iter().map(|(_, clkit)| clkit[stage]));
        let [low, ratio, high] = quartiles(rounds.iter().map(|(c, clkit)| clkit[stage] / c[stage]));
        println!(
            "until {name:6}  C {c:.3} us  clkit {clkit:.3} us  \
             {ratio:.3}x (quartiles {low:.3} to {high:.3})"
        );
    }
}
