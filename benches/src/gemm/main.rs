//! `clkit_ops::gemm` against cuBLAS, CLBlast and OpenBLAS, in alternating rounds.
//!
//! The peers are opened at run time, and one that is absent is left out. `--help` gives the usage.

mod case;
mod clblast;
mod clblast_tuning;
#[path = "../common.rs"]
#[expect(dead_code, reason = "the other benchmarks use the rest")]
mod common;
mod contest;
mod cublas;
mod element;
mod library;
mod openblas;
mod ours;
mod problem;
mod reference;

use std::error::Error;
use std::process::ExitCode;

use case::{Case, Mode};
use clblast::Clblast;
use clblast_tuning::Tuning;
use clkit::{Device, DeviceType, Driver, Queue, Selector};
use clkit_ops::half::{bf16, f16};
use contest::Entry;
use cublas::Cublas;
use element::Element;
use openblas::Openblas;
use problem::Problem;

type Outcome<T> = Result<T, Box<dyn Error>>;

const USAGE: &str = "\
usage: gemm [--clblast-tuned FILE]... [--without cublas|clblast|openblas]... [--driver LIBRARY]
            [CASE]...

A CASE is MODE:SHAPE, then any of :TRANSPOSES, :DATA, :PATH and :FUSION, as in split:4096:tn:spread.
  MODE        f32, f64, f16, bf16 or split
  SHAPE       N or MxNxK, for an MxK matrix times a KxN one, all row-major
  TRANSPOSES  nn (the default), nt, tn or tt
  DATA        uniform in [-1, 1) (the default), positive, tiny (times 1e-15), huge (times 1e15),
              or spread (1e-6 to 1e6, with random signs)
  PATH        portable, mma or wgmma; by default the fastest
  FUSION      bias, relu or gelu. Each has a bias for each column, or with :rows for each row.
              The only peer of such a case is clkit's plain product.
A FILE is JSON from one of CLBlast's tuners. Of several for one kernel, the fastest counts.
A LIBRARY takes the place of the OpenCL loader. It may be the one built from sm_75.c.
With no CASE, these run:";

#[derive(Default)]
struct Options {
    cases: Vec<Case>,
    tuning: Tuning,
    without: Vec<String>,
    driver: Option<String>,
    wants_help: bool,
}

impl Options {
    fn parse(mut arguments: impl Iterator<Item = String>) -> Outcome<Self> {
        let mut options = Self::default();
        while let Some(argument) = arguments.next() {
            let mut value = || arguments.next().ok_or(format!("{argument} needs a value"));
            match argument.as_str() {
                // Cargo adds this.
                "--bench" => {}
                "--help" | "-h" => options.wants_help = true,
                "--clblast-tuned" => options.tuning.add_file(&value()?)?,
                "--driver" => options.driver = Some(value()?),
                "--without" => match value()? {
                    peer if ["cublas", "clblast", "openblas"].contains(&peer.as_str()) => {
                        options.without.push(peer);
                    }
                    other => return Err(format!("`{other}` is not a peer; see --help").into()),
                },
                case => options.cases.push(case.parse()?),
            }
        }
        Ok(options)
    }
}

struct Peers {
    cublas: Option<Cublas>,
    clblast: Option<Clblast>,
    openblas: Option<Openblas>,
}

impl Peers {
    fn open(device: &Device, without: &[String], tuning: Tuning) -> Outcome<Self> {
        fn present<P>(name: &str, peer: Outcome<P>) -> Option<P> {
            peer.inspect_err(|error| println!("{name} is left out: {error}")).ok()
        }

        let wants = |peer| !without.iter().any(|name| name == peer);
        let mut peers = Self { cublas: None, clblast: None, openblas: None };
        if wants("cublas") && device.vendor()?.contains("NVIDIA") {
            peers.cublas = present("cuBLAS", Cublas::open());
        }
        if wants("clblast") {
            peers.clblast = present("CLBlast", Clblast::open(tuning));
        }
        if wants("openblas") && is_cpu(device) {
            peers.openblas = present("OpenBLAS", Openblas::open(device.max_compute_units()?));
        }
        Ok(peers)
    }
}

fn is_cpu(device: &Device) -> bool {
    device.device_type().contains(DeviceType::CPU)
}

/// Prints the case's line, and says whether every contender was right.
fn compare<T: Element>(queue: &Queue, peers: &Peers, case: Case) -> Outcome<bool> {
    let problem = Problem::<T>::random(case);
    let factors = problem.upload(queue.context())?;
    let ours = |case| ours::contender(queue, case, &factors, &problem.bias);
    let mut entries = vec![Entry::new("clkit", ours(case))];
    if case.activation.is_some() {
        entries.push(Entry::new("plain clkit", ours(Case { activation: None, ..case })));
        return Ok(contest::hold(&problem, entries));
    }
    if let Some(cublas) = &peers.cublas {
        entries.push(Entry::new("cuBLAS", cublas.contender(&problem)));
    }
    if matches!(case.mode, Mode::F32 | Mode::F64) {
        if let Some(openblas) = &peers.openblas {
            entries.push(Entry::new("OpenBLAS", openblas.contender(&problem)));
        }
        if let Some(clblast) = &peers.clblast {
            let contender = |is_tuned| clblast.contender(queue, case, &factors, is_tuned);
            entries.push(Entry::new("CLBlast", contender(false)));
            if clblast.is_tuned_for::<T>() {
                entries.push(Entry::new("tuned CLBlast", contender(true)));
            }
        }
    }
    Ok(contest::hold(&problem, entries))
}

fn run() -> Outcome<()> {
    let Options { mut cases, tuning, without, driver, wants_help } =
        Options::parse(std::env::args().skip(1))?;
    if wants_help {
        println!("{USAGE}\non a GPU\n{}\non a CPU\n{}", case::GPU_CASES, case::CPU_CASES);
        return Ok(());
    }
    let context = match driver {
        Some(library) => {
            // SAFETY: the user trusts the library that they name.
            let driver = unsafe { Driver::open(library) }?;
            common::context_on(&driver.select(&Selector::any())?)?
        }
        None => common::context()?,
    };
    let queue = context.queue()?;
    if cases.is_empty() {
        let list = if is_cpu(queue.device()) { case::CPU_CASES } else { case::GPU_CASES };
        cases = list.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
    }
    let peers = Peers::open(queue.device(), &without, tuning)?;
    println!("Each: median GFLOP/s (quartiles), error against f64, and clkit's speed over its own");

    let mut failures = 0;
    for case in cases {
        let outcome = match case.mode {
            Mode::F32 | Mode::Split => compare::<f32>(&queue, &peers, case),
            Mode::F64 => compare::<f64>(&queue, &peers, case),
            Mode::F16 => compare::<f16>(&queue, &peers, case),
            Mode::Bf16 => compare::<bf16>(&queue, &peers, case),
        };
        let passed = outcome.inspect_err(|error| println!("{case} FAILED: {error}"));
        failures += usize::from(!passed.unwrap_or(false));
    }
    if failures == 0 { Ok(()) } else { Err(format!("{failures} of the cases failed").into()) }
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
