//! One program on drivers of every version. The proxy aborts on a call that is too new for it.

use clkit::{Code, Context, Device, ErrorKind, Local, Result, Version};
use clkit_testing::{Proxy, assert_mentions};

use crate::{assert_refused, kernel, run};

/// Uses each kind of object and command.
pub fn tour(device: &Device) -> Result<()> {
    let source = "typedef int number;
        kernel void twice(global const number *in, global number *out, local int *scratch) {
            out[get_global_id(0)] += 2 * in[get_global_id(0)];
        }";
    let context = Context::new(device)?;
    let program = context.build(source)?;
    assert_eq!(program.kernel_names()?, ["twice"]);
    let twice = program.kernel("twice")?;
    let first = context.queue()?;
    let (mut input, mut output) = (context.buffer_from(&[0; 4])?, context.buffer::<i32>(4)?);
    let scratch = Local::<i32>::new(4);
    drop(first.non_blocking().write(&mut input, vec![1, 2, 3, 4])?);
    // SAFETY: each work-item has its own element.
    unsafe { first.launch(&twice, 4, (&input, &mut output, scratch))? };

    let second = context.queue_builder().profiling(true).build()?;
    // SAFETY: as above.
    let event = unsafe {
        let nothing = second.launch_builder(&twice, 0).after(&first.marker()?);
        let nothing = nothing.run_with_event((&input, &mut output, scratch))?;
        let launch = second.launch_builder(&twice, 4).local(2).offset(0).after(&nothing);
        launch.run_with_event((&input, &mut output, scratch))?
    };
    assert!(!event.timings()?.ended.is_zero());
    let mut pinned = context.pinned::<i32>(4)?;
    first.non_blocking().read_pinned(&output, &mut pinned)?;
    assert_eq!(pinned.as_slice()?, [4, 8, 12, 16]);
    assert_eq!(second.read(&output)?, [4, 8, 12, 16]);
    first.finish()
}

#[test]
fn one_program_runs_on_every_version() {
    for (major, minor) in [(1, 0), (1, 1), (1, 2), (2, 0), (3, 0)] {
        let proxy = Proxy::limited_to(major, minor);
        let device = proxy.device();
        assert_eq!(device.platform().version(), Version::new(major, minor));
        tour(&device).unwrap();
        assert_eq!(proxy.live_objects(), 0, "OpenCL {major}.{minor}");
    }
}

#[test]
fn a_driver_that_needs_the_loader_to_build_its_table_runs() -> Result<()> {
    tour(&Proxy::new(&["ICD2"]).device())
}

#[test]
fn what_a_version_lacks_is_named() -> Result<()> {
    let proxy = Proxy::limited_to(1, 0);
    let context = Context::new(&proxy.device())?;
    let error = context.device().svm_capabilities().unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_mentions(error, &["CL_DEVICE_SVM_CAPABILITIES", "needs OpenCL 2.0"]);

    let source = "kernel void k(int x) {}";
    let (queue, k) = (context.queue()?, kernel(&context, source)?);
    assert!(!k.signature().is_checked());
    // SAFETY: the kernel does nothing.
    let shifted = unsafe { queue.launch_builder(&k, 1).offset(1).run((0,)) };
    assert_refused(shifted, Code::CL_INVALID_GLOBAL_OFFSET, &["needs OpenCL 1.1"]);
    assert_refused(run(&queue, &k, ()), Code::CL_INVALID_KERNEL_ARGS, &["takes 1 argument,"]);
    assert_refused(
        run(&queue, &k, (0i64,)),
        Code::CL_INVALID_ARG_SIZE,
        &["an `i64` as argument 0 of kernel `k`"],
    );
    assert_refused(
        context.build(source)?.kernel("j"),
        Code::CL_INVALID_KERNEL_NAME,
        &["kernels are `k`"],
    );
    Ok(())
}
