//! How long a new process takes to get a kernel: from source, and from the program cache.
//!
//! Each sample is a process of its own, timed from when it has a context. The ways take turns.

mod common;

use std::error::Error;
use std::path::Path;
use std::process::Command;
use std::time::{Instant, SystemTime};

use clkit::{Context, Device, ProgramCache};
use common::{TEXTBOOK_ADD, context, quartiles};

const ROUNDS: usize = 15;
/// The first argument of a sample. Then come its source and, if it has one, its cache's folder.
const SAMPLE: &str = "--sample";

/// Milliseconds until there is a kernel, and until its first launch has finished.
type Times = [f64; 2];

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    if let [flag, source, cache @ ..] = arguments.as_slice()
        && flag == SAMPLE
    {
        return sample(source, cache.first());
    }
    context()?;
    let folder = std::env::temp_dir().join(format!("clkit-startup-{}", std::process::id()));
    println!("milliseconds: median (quartiles) of {ROUNDS} processes");
    compare("plain parameters", TEXTBOOK_ADD, &folder)?;
    let with_typedef = format!("typedef float real;\n{}", TEXTBOOK_ADD.replace("float", "real"));
    compare("a typedef among the parameters", &with_typedef, &folder)?;
    Ok(std::fs::remove_dir_all(folder)?)
}

fn compare(title: &str, source: &str, folder: &Path) -> Result<(), Box<dyn Error>> {
    let mut rounds = Vec::new();
    for _ in 0..ROUNDS {
        let (uncached, cached) = (never_seen(source)?, never_seen(source)?);
        rounds.push([
            start(&uncached, None, false)?,
            start(&cached, Some(folder), false)?,
            start(&uncached, None, false)?,
            start(&cached, Some(folder), true)?,
        ]);
    }

    println!("\n{title:40}{:>26}{:>26}", "to a kernel", "to a finished launch");
    let row = |label: &str, way: usize| -> Times {
        let spreads = [0, 1].map(|stage| quartiles(rounds.iter().map(|round| round[way][stage])));
        let [kernel, launch] =
            spreads.map(|[low, mid, high]| format!("{mid:.1} ({low:.1}-{high:.1})"));
        println!("  {label:38}{kernel:>26}{launch:>26}");
        spreads.map(|[_, median, _]| median)
    };
    let cold = row("first start, no cache", 0);
    let storing = row("first start, filling the cache", 1);
    let warm = row("later start, the driver's own cache", 2);
    let hit = row("later start, clkit's cache", 3);
    let [kernel, launch] = [0, 1].map(|stage| storing[stage] - cold[stage]);
    println!("  {:38}{kernel:>+26.1}{launch:>+26.1}", "the first start pays");
    let [kernel, launch] = [0, 1].map(|stage| warm[stage] / hit[stage]);
    println!("  {:38}{kernel:>25.1}x{launch:>25.1}x", "later starts are faster by");
    Ok(())
}

/// `source` with a change that no driver's cache sees through, as some do a comment.
fn never_seen(source: &str) -> Result<String, Box<dyn Error>> {
    let now = SystemTime::UNIX_EPOCH.elapsed()?.as_nanos();
    Ok(format!("{source}\nvoid unused_{now}(void) {{}}\n"))
}

fn start(source: &str, cache: Option<&Path>, must_hit: bool) -> Result<Times, Box<dyn Error>> {
    let output =
        Command::new(std::env::current_exe()?).args([SAMPLE, source]).args(cache).output()?;
    match String::from_utf8(output.stdout)?.split_whitespace().collect::<Vec<_>>()[..] {
        [kernel, launch, hit] if hit == must_hit.to_string() => {
            Ok([kernel.parse()?, launch.parse()?])
        }
        ref said => Err(format!("{said:?} {}", String::from_utf8_lossy(&output.stderr)).into()),
    }
}

fn sample(source: &str, cache: Option<&String>) -> Result<(), Box<dyn Error>> {
    const N: usize = 1024;
    let context = Context::new(&Device::best()?)?;
    context.set_program_cache(cache.map(ProgramCache::at));
    let (queue, ones) = (context.queue()?, context.buffer_from(&[1.0f32; N])?);
    let mut sum = context.buffer::<f32>(N)?;

    let clock = Instant::now();
    let program = context.build(source)?;
    let kernel = program.kernel("add")?;
    let to_kernel = clock.elapsed();
    // SAFETY: the kernel touches only the first N elements of each buffer.
    unsafe { queue.launch(&kernel, N, (&ones, &ones, &mut sum, N as i32)) }?;
    queue.finish()?;
    let to_launch = clock.elapsed();

    assert_eq!(queue.read(&sum)?, [2.0; N]);
    let [to_kernel, to_launch] = [to_kernel, to_launch].map(|time| time.as_secs_f64() * 1e3);
    println!("{to_kernel} {to_launch} {}", program.is_from_cache());
    Ok(())
}
