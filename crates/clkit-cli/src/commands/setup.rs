//! `clkit setup`.

use crate::flags::Settings;
use crate::output::Outcome;
use crate::setup::{self, Consent, Setup};

#[derive(Debug, clap::Args)]
pub struct Flags {
    /// Install without asking
    #[arg(short, long)]
    yes: bool,
    /// Print the plan, and do nothing
    #[arg(long)]
    dry_run: bool,
}

pub fn run(settings: &Settings, flags: &Flags) -> Outcome<Setup> {
    let consent = match flags {
        Flags { dry_run: true, .. } => Consent::DryRun,
        Flags { yes: true, .. } => Consent::Given,
        _ => Consent::Ask,
    };
    Outcome::of(|warnings| setup::run(settings, consent, warnings))
}
