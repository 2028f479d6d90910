//! What happens to each call.

use crate::call::Call;
use crate::driver::Word;
use crate::format::{Function, Parameter as P};
use crate::plan::{Mode, PLAN, Plan};
use crate::{
    argument_info, capture, evidence, extensions, facts, hashes, host_memory, only_device,
    only_driver, profiling, recorder, references, sampling, stack, timing, twins,
};

/// Records a call, passes it on, and returns its result.
///
/// # Safety
/// The words must be valid arguments of the function.
#[inline(never)]
pub(crate) unsafe fn intercept(function: Function, words: &[u64]) -> u64 {
    // SAFETY: the caller's promise.
    let mut call = unsafe { Call::new(function, words) };
    match &*PLAN {
        Some(plan) => match plan.mode {
            Mode::Time => trace(&mut call, plan),
            Mode::Check => sanitize(&mut call, plan),
            Mode::RecordOnly => record(&mut call, plan),
        },
        None => call.forward(),
    }
    call.result
}

fn trace(call: &mut Call, plan: &Plan) {
    use Function::*;
    let is_sampled = sampling::is_sampled(call);
    call.stack = is_sampled.then(stack::current);
    let mut captured = capture::recognize(call, plan);
    recorder::enter(call);
    capture::before(call, captured.as_deref_mut());
    let _program = facts::hold_program(call);
    let mut event = 0;
    match call.function {
        clCreateCommandQueue | clCreateCommandQueueWithProperties => profiling::create_queue(call),
        clGetCommandQueueInfo => profiling::query_queue(call),
        clGetEventProfilingInfo => profiling::query_times(call),
        clGetEventInfo => timing::query_event(call),
        function if function.is_command() && !function.is_marker() => event = timing::enqueue(call),
        _ => perform(call, plan),
    }
    capture::after(call, captured.as_deref_mut(), plan);
    facts::gather(call, plan);
    if is_sampled {
        hashes::hash_transfer(call);
    } else if sampling::is_sampled_late(call) {
        call.stack = Some(stack::current());
    }
    recorder::leave(call);
    timing::keep(call, event);
    timing::collect_after(call);
}

fn sanitize(call: &mut Call, plan: &Plan) {
    call.stack = Some(stack::current());
    let mut watch = host_memory::before(call);
    let refusal = references::before(call);
    recorder::enter(call);
    let _program = refusal.is_none().then(|| facts::hold_program(call));
    match refusal {
        Some(status) => call.answer(status, 0),
        None if watch.wants(call) => watch.start_read(call),
        None => perform(call, plan),
    }
    references::after(call);
    evidence::gather(call);
    watch.after(call);
    facts::gather(call, plan);
    recorder::leave(call);
}

fn record(call: &mut Call, plan: &Plan) {
    call.stack = Some(stack::current());
    recorder::enter(call);
    let _program = facts::hold_program(call);
    perform(call, plan);
    facts::gather(call, plan);
    recorder::leave(call);
}

/// Carries out a call that all modes treat alike.
fn perform(call: &mut Call, plan: &Plan) {
    use Function::*;
    match (call.function, &plan.device) {
        (clGetPlatformIDs | clGetDeviceIDs | clCreateContextFromType, Some(device)) => {
            only_device::perform(call, device, plan);
        }
        (clGetPlatformIDs | clCreateContextFromType, None) if plan.driver.is_some() => {
            only_driver::perform(call, plan);
        }
        (clBuildProgram | clCompileProgram, _) if plan.describes_parameters() => {
            argument_info::build(call);
        }
        (clGetProgramBuildInfo, _) if plan.describes_parameters() => {
            argument_info::query_build(call);
        }
        (clGetExtensionFunctionAddress | clGetExtensionFunctionAddressForPlatform, _) => {
            call.forward();
            // SAFETY: the name is a C string, as `Call::new` was promised.
            let name = unsafe { crate::call::text(call.get(P::name)) };
            call.result = extensions::wrapped(name, Word::from_word(call.result)).word();
        }
        _ if plan.checks_kernels => twins::perform(call, plan),
        _ => call.forward(),
    }
}
