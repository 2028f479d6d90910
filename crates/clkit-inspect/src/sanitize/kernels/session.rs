//! Follows the records of one process while it runs, and answers its layer.

use std::io;
use std::path::Path;
use std::rc::Rc;
use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use clkit_host::message::Message;
use clkit_layer::format::{Function, Kind, Parameter as P};
use clkit_layer::read::{Call, Reader, Record, Stream};
use clkit_sanitizer::{Check, Source};
use rustc_hash::FxHashMap;

use super::context::{Checker, Context};
use super::launch::{self, Launch};
use super::listener::Connection;
use super::remote::{Patience, Remote};
use super::verdicts::Verdict;
use super::{arguments, sources, writes};
use crate::objects::Program;
use crate::replay::Process;
use crate::sanitize::ordering::Order;
use crate::sanitize::rules::{Evidence, History};

/// After this long with no question, a session looks whether its process has ended.
const IDLE: Duration = Duration::from_secs(5);

/// A call that waits for the command.
pub(super) struct Question {
    /// Its index.
    pub(super) call: u64,
    pub(super) connection: Connection,
}

struct Session<'a> {
    process: Process<'a>,
    history: History,
    order: Order,
    /// How many calls have been seen to begin.
    calls: u64,
    /// For each thread, how many of its calls have not returned.
    depths: FxHashMap<u64, usize>,
    /// The launches that have not returned, and that no twin has replaced, by their calls' indices.
    launches: FxHashMap<u64, Result<Launch, Message>>,
    contexts: FxHashMap<u64, Context>,
    /// The contexts that the program has given up. They are closed at the next question.
    finished: Vec<Context>,
    /// The texts of each program that was launched, by its address and the device.
    texts: FxHashMap<(*const Program, u64), Texts>,
}

/// The first part keeps the program's address from being used again.
type Texts = (Option<Rc<Program>>, Rc<[Source]>);

/// Answers the questions of the process with this tail file, one at a time, until it has exited.
pub(super) fn run(tail: &Path, checks: &[Check], questions: &Receiver<Question>) -> io::Result<()> {
    let stream = Stream::open(tail)?.ok_or(io::ErrorKind::InvalidData)?;
    let (mut session, mut reader) = (Session::new(&stream), stream.follow()?);
    let mut patience = Patience::default();
    loop {
        match questions.recv_timeout(IDLE) {
            Ok(Question { call, connection }) => {
                session.read_up_to(call, &mut reader)?;
                let mut remote = Remote::new(connection);
                let mut checker = Checker { checks, remote: &mut remote, patience: &mut patience };
                let verdict = session.answer(call, &mut checker);
                remote.finish(verdict.as_ref().map(Verdict::to_bytes).unwrap_or_default());
            }
            Err(RecvTimeoutError::Timeout)
                if Stream::open(tail)?.is_some_and(|it| !it.has_exited) => {}
            Err(_) => return Ok(()),
        }
    }
}

impl<'a> Session<'a> {
    fn new(stream: &'a Stream) -> Self {
        let (history, order, depths, launches, contexts, finished, texts) = Default::default();
        let process = Process::new(stream, 0);
        Self { process, history, order, calls: 0, depths, launches, contexts, finished, texts }
    }

    fn read_up_to(&mut self, call: u64, reader: &mut Reader) -> io::Result<()> {
        while self.calls <= call {
            match reader.next_record()?.ok_or(io::ErrorKind::UnexpectedEof)? {
                Record::Entered(call) => self.entered(call),
                Record::Returned(call) => self.returned(call),
                Record::Timed(_) | Record::Stack(_) => {}
            }
        }
        Ok(())
    }

    fn entered(&mut self, call: &Call) {
        use Function::*;
        self.calls = call.index + 1;
        let depth = self.depths.entry(call.thread).or_default();
        *depth += 1;
        if call.function.is_launch() && !launch::is_empty(call) {
            let evidence =
                Evidence { call, objects: &self.process.objects, history: &self.history };
            let launch = match depth {
                1 => Launch::of(evidence, &self.order),
                _ => Err(launch::in_callback()),
            };
            self.launches.insert(call.index, launch);
        }
        self.history.entered(call, &self.process);
        self.order.enter(call);
        self.process.objects.enter(call, None);

        let handle = self.process.objects.context_of(call.subject());
        if writes::is_unknown_write(call) {
            self.contexts.values_mut().for_each(|it| it.buffers.write_everything());
        } else if matches!(call.function, clReleaseContext | clReleaseCommandQueue) {
            if !self.can_launch_in(handle) {
                self.finished.extend(self.contexts.remove(&handle));
            }
        } else {
            for handle in self.contexts_of(call) {
                self.contexts.entry(handle).or_default().buffers.entered(call, &self.process);
            }
        }
    }

    fn returned(&mut self, call: &Call) {
        self.depths.entry(call.thread).and_modify(|depth| *depth -= 1);
        self.process.objects.leave(call, None);
        self.history.returned(call, &self.process);
        let command = self.order.leave(call, &self.process.objects);
        let is_order_known = command.is_some_and(|command| command.is_order_known);
        for handle in self.contexts_of(call) {
            let buffers = &mut self.contexts.entry(handle).or_default().buffers;
            buffers.returned(call, &self.process, is_order_known);
        }
        if self.launches.remove(&call.index).is_some() {
            self.ran_unchecked(call);
        }
    }

    /// The contexts whose buffers a call may change. That of a queue from an extension is unknown.
    fn contexts_of(&self, call: &Call) -> Vec<u64> {
        match self.process.objects.context_of(call.subject()) {
            0 if call.function.is_command() => self.contexts.keys().copied().collect(),
            0 => Vec::new(),
            handle => vec![handle],
        }
    }

    /// A kernel that ran as it is may have written all of its buffers.
    fn ran_unchecked(&mut self, call: &Call) {
        let kernel = self.process.objects.kernel(call.get(P::kernel));
        for handle in self.contexts_of(call) {
            let buffers = &mut self.contexts.entry(handle).or_default().buffers;
            match kernel {
                Some(kernel) => kernel.memory().for_each(|(_, memory)| buffers.write_all(memory)),
                None => buffers.write_everything(),
            }
        }
    }

    /// Whether the program still has the context, or one of its queues.
    fn can_launch_in(&self, context: u64) -> bool {
        let objects = &self.process.objects;
        let mut alive = objects.iter().map(|(_, it)| it).filter(|it| it.references > 0);
        objects.get(context).is_some_and(|it| it.kind == Kind::Context && it.references > 0)
            || alive.any(|it| it.kind == Kind::Queue && it.context == context)
    }

    /// Returns `None` if the call is not a launch with work-items.
    fn answer(&mut self, call: u64, checker: &mut Checker<'_>) -> Option<Verdict> {
        self.finished.drain(..).for_each(|context| context.close(checker));
        let verdict = self.launches.remove(&call)?.and_then(|launch| self.check(&launch, checker));
        let verdict = verdict.unwrap_or_else(Verdict::Unchecked);
        if let Verdict::Unchecked(reason) = &verdict {
            self.launches.insert(call, Err(reason.clone()));
        }
        Some(verdict)
    }

    fn check(&mut self, launch: &Launch, checker: &mut Checker<'_>) -> Result<Verdict, Message> {
        let program = self.texts_of(launch)?;
        let arguments = arguments::of(&launch.kernel, &self.process.objects, checker.remote)?;
        self.contexts
            .entry(launch.context)
            .or_default()
            .check(checker, launch, &program, &arguments)
    }

    fn texts_of(
        &mut self,
        Launch { kernel, device, .. }: &Launch,
    ) -> Result<Rc<[Source]>, Message> {
        let key = (kernel.program.as_ref().map_or(std::ptr::null(), Rc::as_ptr), device.handle);
        if let Some((_, texts)) = self.texts.get(&key) {
            return Ok(texts.clone());
        }
        let units = sources::units(kernel.program.as_deref(), device.handle)?;
        let texts = units.iter().map(|unit| unit.to_source(&self.process.stream.process));
        let texts: Rc<[_]> = texts.collect::<Result<_, _>>()?;
        self.texts.insert(key, (kernel.program.clone(), texts.clone()));
        Ok(texts)
    }
}
