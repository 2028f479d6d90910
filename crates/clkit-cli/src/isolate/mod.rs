//! Runs whatever loads a driver in a child process, since drivers crash, hang, exit and print.
//!
//! The child is this same program. It reads its job from standard input, which then stays open as
//! its lifeline. It answers on a private copy of standard output; what the driver prints, to either
//! stream, arrives on standard error.

mod child;
mod death;

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::{Duration, Instant};

pub use child::{requested_job, serve};
use death::Cause;
pub use death::Death;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::output::remark;

/// The first argument of a child. The second is its job's name.
const CHILD_FLAG: &str = "--internal-job";
/// Starts the answer's line. A preloaded library may print before the child can prevent it.
const ANSWER_MARK: &str = "clkit-answer:";
/// How much of what a driver printed is kept, to show if it dies.
const LAST_WORDS_BYTES: usize = 1000;
/// How long a child may take to end, and the processes that its driver started to close its pipes.
const GRACE: Duration = Duration::from_millis(500);

/// Work that is done in a child.
pub trait Job: Serialize + DeserializeOwned {
    const NAME: &str;
    type Output: Serialize + DeserializeOwned;

    /// How long it may take, unless the user says otherwise.
    fn time_limit(&self) -> Duration;

    fn run(self) -> Self::Output;
}

/// How the user wants children run.
#[derive(Clone, Copy, Debug)]
pub struct Isolation {
    pub timeout: Option<Duration>,
    pub verbose: bool,
}

impl Isolation {
    /// The job's result, or how its process died.
    pub fn run<J: Job>(self, job: &J) -> Result<J::Output, Death> {
        let not_started =
            |error| Death { cause: Cause::NotStarted(error), last_words: String::new() };
        let (mut child, answer, printed) = self.start(job).map_err(not_started)?;
        let limit = self.timeout.unwrap_or_else(|| job.time_limit());
        let answer = answer.recv_timeout(limit);
        let status = stop(&mut child);
        let last_words = printed.recv_timeout(GRACE).unwrap_or_default();
        let timed_out = answer == Err(RecvTimeoutError::Timeout);
        let cause = match (answer.ok().and_then(|line| serde_json::from_str(&line).ok()), status) {
            (Some(output), _) => return Ok(output),
            (None, Some(status)) if !timed_out => Cause::Ended(status),
            (None, _) => Cause::Hung(limit),
        };
        Err(Death { cause, last_words })
    }

    fn start<J: Job>(self, job: &J) -> io::Result<(Child, Receiver<String>, Receiver<String>)> {
        let request = serde_json::to_string(job)?;
        let (answer, answer_end) = io::pipe()?;
        let (printed, printed_end) = io::pipe()?;
        let mut child = Command::new(std::env::current_exe()?)
            .args([CHILD_FLAG, J::NAME])
            .stdin(Stdio::piped())
            .stdout(answer_end)
            .stderr(printed_end)
            .spawn()?;
        if let Some(lifeline) = &mut child.stdin {
            // A child that has died already is reported by how it died.
            let _ = writeln!(lifeline, "{request}");
        }
        Ok((
            child,
            in_background(|| read_answer(answer)),
            in_background(move || self.relay(printed)),
        ))
    }

    /// Reads all that the driver prints, and gives the end of it.
    fn relay(self, mut printed: impl Read) -> Option<String> {
        let (mut kept, mut chunk) = (VecDeque::new(), [0; 4096]);
        while let Ok(length @ 1..) = printed.read(&mut chunk) {
            if self.verbose {
                remark(String::from_utf8_lossy(&chunk[..length]));
            }
            kept.extend(&chunk[..length]);
            kept.drain(..kept.len().saturating_sub(LAST_WORDS_BYTES));
        }
        Some(String::from_utf8_lossy(kept.make_contiguous()).into_owned())
    }
}

fn read_answer(pipe: impl Read) -> Option<String> {
    let mut lines = BufReader::new(pipe).split(b'\n').map_while(Result::ok);
    lines.find_map(|line| {
        String::from_utf8(line.strip_prefix(ANSWER_MARK.as_bytes())?.to_vec()).ok()
    })
}

fn in_background(read: impl FnOnce() -> Option<String> + Send + 'static) -> Receiver<String> {
    let (sender, receiver) = mpsc::channel();
    std::thread::spawn(move || read().map(|text| sender.send(text)));
    receiver
}

/// How the child ended by itself, or `None` if it had to be killed.
fn stop(child: &mut Child) -> Option<ExitStatus> {
    let status = wait_briefly(child);
    if status.is_none() {
        let _ = child.kill();
        wait_briefly(child);
    }
    status
}

/// `Child::wait` has no limit, and a process stuck inside a kernel driver outlives even a kill.
fn wait_briefly(child: &mut Child) -> Option<ExitStatus> {
    let deadline = Instant::now() + GRACE;
    loop {
        match child.try_wait() {
            Ok(None) if Instant::now() < deadline => std::thread::sleep(Duration::from_millis(1)),
            outcome => return outcome.ok().flatten(),
        }
    }
}
