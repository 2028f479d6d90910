//! Six kernels as they are, with `bounds` and with all checks, in alternating rounds.
//!
//! `cargo run --release -p clkit-sanitizer --example speed -- [--driver LIBRARY] [--oclgrind] [KERNEL]...`
//!
//! Without `--driver`, `CLKIT_DEVICE` chooses the device. `--oclgrind` also times the simulator.

mod problem;
mod rewriting;

use std::rc::Rc;
use std::time::Instant;

use clkit::{Context, DeviceType};
use clkit_sanitizer::{Check, Launch, Outcome, Sanitizer, Source, Written};
use clkit_testing::{OCLGRIND, device_of};
use problem::{KERNELS, Prepared, Problem, problems};

const ALL_CHECKS: &[Check] = &[Check::Bounds, Check::Races, Check::Uninit, Check::Barriers];
const ROUNDS: usize = 9;

type Fallible<T> = Result<T, Box<dyn std::error::Error>>;

/// The seconds of one launch.
#[derive(Clone, Copy)]
struct Times {
    /// The kernel or its twin, by the device's clock.
    kernel: f64,
    /// From the call to its return. That includes allocating and clearing the shadows.
    launch: f64,
}

fn median(samples: impl IntoIterator<Item = f64>) -> f64 {
    let mut sorted = Vec::from_iter(samples);
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2]
}

fn geometric_mean(ratios: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = ratios.len() as f64;
    ratios.product::<f64>().powf(count.recip())
}

/// Launches the kernel, or its twin if there is a sanitizer.
fn time_launch(
    problem: &Problem,
    prepared: &mut Prepared,
    sanitizer: Option<&mut Sanitizer>,
    written: &mut Written,
) -> Fallible<Times> {
    let source = Source { name: "kernels.cl".into(), text: KERNELS.into(), ..Source::default() };
    let (program, Problem { kernel, range, .. }) = (&Rc::from([source]), problem);
    prepared.clear_output()?;
    if !problem.accumulates {
        written.create(prepared.output, prepared.output_size);
    }
    let clock = Instant::now();
    if let Some(sanitizer) = sanitizer {
        let launch = Launch { program, kernel, arguments: &prepared.arguments, range };
        match sanitizer.launch(&mut prepared.device, written, &launch)? {
            Outcome::Ran { findings, gaps } if findings.is_empty() && gaps.is_empty() => {}
            outcome => return Err(format!("{kernel}: {outcome:?}").into()),
        }
    } else {
        prepared.launch_unchecked(range)?;
    }
    let launch = clock.elapsed().as_secs_f64();
    let kernel = prepared.device.last_time().ok_or("the launch has no times")?.as_secs_f64();
    Ok(Times { kernel, launch })
}

/// The median times with no checks, `bounds` and all checks, and the results of all three.
fn compare(problem: &Problem, context: &Context) -> Fallible<([Times; 3], Vec<u8>)> {
    let (prepared, written) = (&mut problem.prepare(context)?, &mut Written::default());
    let mut sanitizers =
        [None, Some(&[Check::Bounds][..]), Some(ALL_CHECKS)].map(|it| it.map(Sanitizer::new));
    let (mut samples, mut expected) = (<[Vec<Times>; 3]>::default(), None);
    for _ in 0..=ROUNDS {
        for (sanitizer, samples) in sanitizers.iter_mut().zip(&mut samples) {
            samples.push(time_launch(problem, prepared, sanitizer.as_mut(), written)?);
            let results = prepared.read_output()?;
            if results != *expected.get_or_insert_with(|| results.clone()) {
                return Err(format!("{}: the results differ", problem.kernel).into());
            }
        }
    }
    // The first round has the builds.
    let medians = samples.map(|samples| Times {
        kernel: median(samples[1..].iter().map(|it| it.kernel)),
        launch: median(samples[1..].iter().map(|it| it.launch)),
    });
    Ok((medians, expected.unwrap_or_default()))
}

/// The seconds of one launch. The simulator is too slow for more, and needs no warm-up.
fn time_oclgrind(problem: &Problem, expected: &[u8]) -> Fallible<f64> {
    let prepared = &mut problem.prepare(&Context::new(&device_of(OCLGRIND))?)?;
    let times = time_launch(problem, prepared, None, &mut Written::default())?;
    if prepared.read_output()? != expected {
        return Err(format!("{}: Oclgrind's results differ", problem.kernel).into());
    }
    Ok(times.launch)
}

fn print_table(title: &str, rows: &[(&Problem, [Times; 3])], seconds: fn(Times) -> f64) {
    println!("\n{title:24}{:>10}{:>20}{:>20}", "unchecked", "bounds", "all checks");
    for (Problem { kernel, n, .. }, times) in rows {
        let [plain, bounds, all] = times.map(|it| 1e3 * seconds(it));
        let [bounds, all] = [bounds, all].map(|ms| format!("{ms:12.3}{:7.2}x", ms / plain));
        println!("{kernel:14}{n:>10}{plain:10.3}{bounds}{all}");
    }
    let ratios =
        |column: usize| rows.iter().map(move |it| seconds(it.1[column]) / seconds(it.1[0]));
    let [bounds, all] = [1, 2].map(|column| geometric_mean(ratios(column)));
    println!("{:34}{bounds:19.2}x{all:19.2}x", "geometric mean");
}

fn main() -> Fallible<()> {
    let (mut driver, mut has_oclgrind, mut names) = (None, false, Vec::new());
    let mut words = std::env::args().skip(1);
    while let Some(word) = words.next() {
        match word.as_str() {
            "--driver" => driver = Some(words.next().ok_or("--driver needs a library")?),
            "--oclgrind" => has_oclgrind = true,
            _ if problems(0, 0).iter().any(|it| it.kernel == word) => names.push(word),
            _ => return Err(format!("`{word}` is not --driver, --oclgrind or a kernel").into()),
        }
    }
    for check in ["OCLGRIND_DATA_RACES", "OCLGRIND_UNINITIALIZED"] {
        // SAFETY: no driver is loaded yet, so there is no other thread.
        unsafe { std::env::set_var(check, "1") };
    }
    let device = driver.map_or_else(clkit::Device::best, |library| Ok(device_of(library)))?;
    println!("{} ({} {})", device.name(), device.platform().name(), device.driver_version()?);
    let context = Context::new(&device)?;
    let is_large = device.device_type().contains(DeviceType::GPU) && !has_oclgrind;
    let problems = if is_large { problems(1 << 26, 2048) } else { problems(1 << 18, 128) };

    let (mut rows, mut simulated) = (Vec::new(), Vec::new());
    for problem in
        problems.iter().filter(|it| names.is_empty() || names.contains(&it.kernel.into()))
    {
        let (times, results) = compare(problem, &context)?;
        rows.push((problem, times));
        if has_oclgrind {
            simulated.push((problem.kernel, time_oclgrind(problem, &results)?, times[2].launch));
        }
    }
    print_table("Kernel alone (ms)", &rows, |it| it.kernel);
    print_table("Whole launch (ms)", &rows, |it| it.launch);
    if has_oclgrind {
        println!("\n{:24}{:>10}{:>20}", "Whole launch (ms)", "Oclgrind", "all checks");
        for (kernel, theirs, ours) in &simulated {
            let ratio = theirs / ours;
            println!("{kernel:24}{:10.0}{:12.3}{ratio:7.0}x as fast", 1e3 * theirs, 1e3 * ours);
        }
        let mean = geometric_mean(simulated.iter().map(|(_, theirs, ours)| theirs / ours));
        println!("{:34}{mean:19.0}x as fast", "geometric mean");
    }
    println!();
    rewriting::measure(&context)
}
