//! What a library on top of clkit needs: its own arguments and errors, and raw properties.

use std::sync::Arc;

use clkit::{Arg, ArgValue, Buffer, Code, Context, OrNull, Result};
use clkit_sys::cl;
use clkit_testing::*;

use crate::{assert_refused, run};

struct Tensor<T>(Buffer<T>);

impl<T: clkit::Pod> Arg for &Tensor<T> {
    fn arg_value(&self) -> ArgValue<'_> {
        (&self.0).into()
    }
}

#[derive(Debug, PartialEq)]
enum OwnError {
    Clkit(Code),
    Stopped,
}

impl From<clkit::Error> for OwnError {
    fn from(error: clkit::Error) -> Self {
        Self::Clkit(error.code())
    }
}

#[test]
fn own_types_and_options_are_checked_arguments() {
    let source = "kernel void k(global int *x, global const int *bias) { *x += bias ? *bias : 1; }
        kernel void maybe(global int *x) { if (x) *x *= 2; }";
    on_each_driver(|context| {
        let (queue, program) = (context.queue()?, context.build(source)?);
        let (kernel, maybe) = (program.kernel("k")?, program.kernel("maybe")?);
        let (mut x, bias) = (Tensor(context.buffer_from(&[100])?), context.buffer_from(&[10])?);
        for bias in [Some(&bias), None] {
            run(&queue, &kernel, (&x, OrNull(bias)))?;
        }
        for output in [Some(&mut x.0), None] {
            run(&queue, &maybe, (OrNull(output),))?;
        }
        assert_eq!(queue.read(&x.0)?, [222]);
        if kernel.signature().is_checked() {
            let floats = Tensor(context.buffer::<f32>(1)?);
            let outcome = run(&queue, &kernel, (&x, OrNull(Some(&floats))));
            assert_refused(outcome, Code::CL_INVALID_ARG_VALUE, &["bias", "f32"]);
        }
        Ok(())
    });
}

#[test]
fn a_buffer_finds_its_context_but_does_not_keep_its_cache_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    let buffer = context.buffer_from(&[7u8])?;
    let value = Arc::downgrade(&context.cached(|| Ok(1u32))?);
    assert_eq!(buffer.context(), context);
    assert_eq!(*buffer.context().cached(|| Ok(2u32))?, 1);

    drop(context);
    assert!(value.upgrade().is_none());
    let again = buffer.context();
    assert_eq!(again.queue()?.read(&buffer)?, [7]);
    assert_eq!(*again.cached(|| Ok(3u32))?, 3);
    assert_eq!(*buffer.context().cached(|| Ok(4u32))?, 3);
    Ok(())
}

#[test]
fn raw_queries_agree_with_the_getters() {
    on_each_driver(|context| {
        let (device, platform) = (context.device(), context.device().platform());
        assert_eq!(device.raw_info(cl::CL_DEVICE_VENDOR_ID)?, device.vendor_id()?.to_ne_bytes());
        let name = platform.raw_info(cl::CL_PLATFORM_NAME)?;
        assert_eq!(name, format!("{}\0", platform.name()).into_bytes());
        assert_refused(device.raw_info(0x0fff), Code::CL_INVALID_VALUE, &["0x0fff"]);
        Ok(())
    });
}

#[test]
fn context_properties_reach_the_driver_on_pocl() -> Result<()> {
    const CL_CONTEXT_INTEROP_USER_SYNC: isize = 0x1085;
    let devices = [device_of(POCL)];
    // SAFETY: no value is a handle that reaches the driver.
    let with = |extra: &[(isize, isize)]| unsafe { Context::with_properties(&devices, extra) };
    let user_sync = (CL_CONTEXT_INTEROP_USER_SYNC, 1);
    with(&[user_sync])?.queue()?.finish()?;
    assert_refused(with(&[(0x0fff, 1)]), Code::CL_INVALID_PROPERTY, &["making a context"]);
    for extra in [&[user_sync; 2][..], &[(0, 0)], &[(cl::CL_CONTEXT_PLATFORM, 0)]] {
        assert_refused(with(extra), Code::CL_INVALID_PROPERTY, &["give each name once"]);
    }
    Ok(())
}

#[test]
fn closures_return_the_caller_s_errors_on_pocl() -> Result<()> {
    let context = Context::new(&device_of(POCL))?;
    assert_eq!(context.try_cached::<u8, _>(|| Err(OwnError::Stopped)), Err(OwnError::Stopped));
    assert_eq!(context.try_cached::<_, OwnError>(|| Ok(5u8)), Ok(Arc::new(5)));

    let (queue, data) = (context.queue()?, vec![0u32; 10]);
    let stream =
        |len| queue.stream().chunk_len(len).try_run((&data,), |_, _| Err(OwnError::Stopped));
    assert_eq!(stream(2), Err(OwnError::Stopped));
    assert_eq!(stream(0), Err(OwnError::Clkit(Code::CL_INVALID_VALUE)));
    Ok(())
}
