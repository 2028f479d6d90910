//! Gets a machine to a verified device.

mod packages;

use std::fmt;
use std::io::IsTerminal;

use packages::Invocation;
use serde::Serialize;

use crate::flags::Settings;
use crate::output::{Failure, Report, indented, remark};
use crate::survey::Survey;
use crate::verify::{self, Verification};

/// How far the user lets setup go unasked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Consent {
    Ask,
    Given,
    DryRun,
}

#[derive(Default, Serialize)]
pub struct Setup {
    steps: Vec<Step>,
    #[serde(flatten)]
    verification: Option<Verification>,
    /// Why it stopped short.
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<Failure>,
}

#[derive(Serialize)]
struct Step {
    id: &'static str,
    summary: &'static str,
    commands: Vec<String>,
    status: Progress,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
enum Progress {
    Planned,
    Done,
    Failed,
}

pub fn run(
    settings: &Settings,
    consent: Consent,
    warnings: &mut Vec<Failure>,
) -> Result<Setup, Failure> {
    let mut survey = Survey::take(settings, warnings);
    let mut setup = Setup::default();
    let install = match survey.candidates() {
        Ok(_) => None,
        // A driver would not mend a wrong choice of device or library.
        Err(failure) if survey.has_usable_device() || settings.driver.is_some() => {
            return Err(failure);
        }
        Err(failure) => {
            Some((packages::install_commands().ok_or_else(|| by_hand(&failure))?, failure.message))
        }
    };
    if let Some((commands, _)) = &install {
        setup.plan("install", "install an OpenCL loader and PoCL, a driver for the CPU", commands);
    }
    setup.plan("verify", "add two vectors on the best device, and check every element", &[]);
    if consent == Consent::DryRun {
        return Ok(setup);
    }

    if let Some((commands, reason)) = install {
        if consent == Consent::Ask
            && let Err(help) = ask(&reason, &setup)
        {
            setup.error = Some(Failure::new(
                format!("a driver is needed, and was not installed: {reason}"),
                help,
            ));
            return Ok(setup);
        }
        // `apt-get update` fails if any one source is unreachable, so only the last command decides.
        let mut outcomes: Vec<_> = commands.iter().map(Invocation::run).collect();
        setup.error = outcomes.pop().and_then(Result::err);
        if !setup.conclude(setup.error.is_none()) {
            return Ok(setup);
        }
        warnings.clear();
        survey = Survey::take(settings, warnings);
    }
    match verify::best(settings, &survey, verify::DEFAULT_ELEMENTS, warnings) {
        Ok(verification) => setup.verification = Some(verification),
        Err(failure) if survey.has_usable_device() => setup.error = Some(failure),
        Err(failure) => {
            let help = "PoCL is installed but is not being loaded: unset any OCL_ICD_* and POCL_* variables, \
                        and check that /etc/OpenCL/vendors has its file";
            setup.error = Some(Failure::new(failure.message, help));
        }
    }
    setup.conclude(setup.is_ok());
    Ok(setup)
}

fn by_hand(failure: &Failure) -> Failure {
    let help = if cfg!(windows) {
        "install or update your graphics driver; with no GPU, install Intel's CPU Runtime for OpenCL"
    } else {
        "clkit found no apt-get, dnf, pacman or zypper; install an OpenCL loader (ocl-icd) and a driver (PoCL) yourself"
    };
    Failure::new(&failure.message, help)
}

/// Gets a yes from the user, or says how to give one.
fn ask(reason: &str, plan: &Setup) -> Result<(), &'static str> {
    if !std::io::stdin().is_terminal() || !std::io::stderr().is_terminal() {
        return Err("there is no terminal to ask on; pass --yes to carry out the plan");
    }
    remark(format_args!("A driver is needed: {reason}\n{plan}Go ahead? [y/N] "));
    let answer = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
    match answer.trim().to_lowercase().as_str() {
        "y" | "yes" => Ok(()),
        _ => Err("run the commands yourself, or `clkit setup` again"),
    }
}

impl Setup {
    fn plan(&mut self, id: &'static str, summary: &'static str, commands: &[Invocation]) {
        let commands = commands.iter().map(Invocation::to_string).collect();
        self.steps.push(Step { id, summary, commands, status: Progress::Planned });
    }

    /// Records how the next planned step went, and passes that on.
    fn conclude(&mut self, went_well: bool) -> bool {
        if let Some(step) = self.steps.iter_mut().find(|step| step.status == Progress::Planned) {
            step.status = if went_well { Progress::Done } else { Progress::Failed };
        }
        went_well
    }
}

impl Report for Setup {
    fn is_ok(&self) -> bool {
        self.error.is_none() && self.verification.as_ref().is_none_or(Report::is_ok)
    }

    fn stopped_by(&self) -> Option<&Failure> {
        self.error.as_ref()
    }
}

impl fmt::Display for Setup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.steps.iter().all(|step| step.status == Progress::Planned) {
            writeln!(f, "Plan:")?;
            for (number, Step { summary, commands, .. }) in (1..).zip(&self.steps) {
                writeln!(
                    f,
                    "  {number}. {summary}{}",
                    indented(commands.iter().map(|line| format!("   {line}")))
                )?;
            }
        }
        for step in self
            .steps
            .iter()
            .filter(|step| step.status == Progress::Done && !step.commands.is_empty())
        {
            writeln!(f, "Done: {}", step.summary)?;
        }
        self.verification.as_ref().map_or(Ok(()), |verification| verification.fmt(f))
    }
}
