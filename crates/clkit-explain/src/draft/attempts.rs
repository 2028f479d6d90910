//! The conversation with the model. After each failed attempt, the model is told what was wrong.

use clkit_host::message;
use clkit_host::message::{Message, indented, separated};
use clkit_host::output::{Failure, progress};
use clkit_host::redactor::clipped;

use super::checker::{Checker, Verdict};
use super::extract_code::extract_code;
use crate::client::{Client, Turn};

pub(crate) const INSTRUCTIONS: &str = "You write OpenCL C kernels. Reply with one complete source \
    file in one fenced code block. It defines at least one __kernel function, and has no host \
    code, no #include and no token pasting. Use OpenCL C 1.2 unless you are told otherwise. Guard \
    against work-items past the end of the data. In a comment, say how to launch each kernel.";

/// How many bytes of a failed attempt are sent back to the model.
const MAX_RESENT_SOURCE: usize = 16_000;

/// Source code that compiles, and the names of its kernels.
pub(crate) struct CompiledSource {
    pub(crate) source: String,
    pub(crate) kernels: Vec<String>,
    /// The lines that describe its lints, if it has any.
    pub(crate) lints: Option<Vec<Message>>,
}

/// Asks for code with no lints. If none comes, the last code that compiles is better than nothing.
pub(crate) fn ask_until_it_compiles(
    client: &Client,
    checker: &Checker,
    task: String,
    attempts: u8,
) -> Result<CompiledSource, Failure> {
    let mut with_lints = None;
    ask_until_it_is_clean(client, checker, task, attempts, &mut with_lints)
        .or_else(|failure| with_lints.ok_or(failure))
}

fn ask_until_it_is_clean(
    client: &Client,
    checker: &Checker,
    task: String,
    attempts: u8,
    with_lints: &mut Option<CompiledSource>,
) -> Result<CompiledSource, Failure> {
    let (mut conversation, mut last_problem) = (vec![Turn::User(task)], Vec::new());
    let mut limit_reached = None;
    for attempt in 1..=attempts {
        progress(message!("Asking the model (attempt {attempt} of {attempts})", attempt, attempts));
        let reply = client.ask(INSTRUCTIONS, &conversation, |_| {})?;
        let source = extract_code(&reply.text);
        last_problem = match checker.check(&source, reply.limit_reached.is_some())? {
            Verdict::Compiles { kernels, lints } => {
                let compiled = CompiledSource { source: source.clone(), kernels, lints };
                let Some(problem) = compiled.lints.clone() else { return Ok(compiled) };
                *with_lints = Some(compiled);
                problem
            }
            Verdict::Rejected { problem } => problem,
        };
        limit_reached = reply.limit_reached;
        // Only the latest attempt is kept, so that a model with a small context has room to answer.
        conversation.truncate(1);
        let problem = separated(&last_problem, "\n").english();
        conversation.extend([
            Turn::Assistant(format!("```c\n{}```", clipped(&source, MAX_RESENT_SOURCE))),
            Turn::User(format!("{problem}\n\nReply with the whole corrected file.")),
        ]);
    }
    let summary = message!(
        "no kernel compiled, and nothing was written; attempt {attempts} ended so:",
        attempts
    );
    if let Some(limit) = limit_reached {
        return Err(Failure { message: summary + indented([limit.message]), ..limit });
    }
    let help = message!(
        "describe the kernel more exactly, allow more --attempts, or use a stronger model"
    );
    Err(Failure::new(summary + indented(last_problem), help))
}
