//! `add` on real drivers.

use std::fmt::Debug;

use clkit::{Access, Context, Device, ErrorKind, Result};
use clkit_ops::{Number, add};
use clkit_testing::*;

/// Lengths around each boundary of a vector and of a work-group.
const LENGTHS: [usize; 13] = [0, 1, 2, 3, 4, 5, 15, 17, 1023, 1024, 1025, 4097, 10_007];

fn check<T: Number + PartialEq + Debug>(
    context: &Context,
    value: fn(usize) -> T,
    plus: fn(T, T) -> T,
) -> Result<()> {
    let queue = context.queue()?;
    for len in LENGTHS {
        let (a, b): (Vec<_>, Vec<_>) = (0..len).map(|i| (value(i), value(7 * i + 1))).unzip();
        let expected: Vec<_> = a.iter().zip(&b).map(|(&a, &b)| plus(a, b)).collect();
        let poison: Vec<_> = expected.iter().map(|&right| plus(right, value(1))).collect();
        let mut sum = context.buffer_from(&poison)?;
        add(&queue, &context.buffer_from(&a)?, &context.buffer_from(&b)?, &mut sum)?;
        assert_eq!(queue.read(&sum)?, expected, "{len} of {}", std::any::type_name::<T>());
    }
    Ok(())
}

fn check_every_type(context: &Context) -> Result<()> {
    macro_rules! integers {
        ($($type:ty)*) => {$(
            check(context, |i| (i as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15) as $type, <$type>::wrapping_add)?;
        )*};
    }
    integers!(i8 u8 i16 u16 i32 u32 i64 u64);
    check(context, |i| i as f32 * 0.37, |a, b| a + b)?;
    let doubles = check(context, |i| i as f64 * 0.37, |a, b| a + b);
    if context.device().has_extension("cl_khr_fp64")? {
        return doubles;
    }
    let error = doubles.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Unsupported);
    assert_mentions(error, &["cl_khr_fp64", context.device().name()]);
    Ok(())
}

#[test]
fn every_type_and_length_is_right() {
    on_each_driver(check_every_type);
}

#[test]
fn oclgrind_finds_no_bad_access_or_race() -> Result<()> {
    if is_own_process() {
        return check_every_type(&Context::new(&Device::best()?)?);
    }
    passes_under_oclgrind("oclgrind_finds_no_bad_access_or_race");
    Ok(())
}

#[test]
fn it_runs_on_opencl_1_0_and_builds_once_by_proxy() -> Result<()> {
    let proxy = Proxy::limited_to(1, 0);
    let context = Context::new(&proxy.device())?;
    check(&context, |i| i as f32, |a, b| a + b)?;
    assert_eq!(proxy.objects_left(3), 3, "a context, a program and a kernel");
    drop(context);
    assert_eq!(proxy.leaked_objects(), 0);
    Ok(())
}

#[test]
fn unsuitable_buffers_are_refused_by_proxy() -> Result<()> {
    let context = Context::new(&Proxy::limited_to(1, 1).device())?;
    let queue = context.queue()?;
    let make = |len, access| context.buffer_builder().access(access).zeroed::<f32>(len);
    let refusal =
        |b, mut sum| Ok(add(&queue, &make(4, Access::ReadOnly)?, &b, &mut sum).unwrap_err());
    let cases: [(Result<_>, _); 3] = [
        (refusal(make(3, Access::ReadWrite)?, make(4, Access::ReadWrite)?), "`b` has 3"),
        (refusal(make(4, Access::WriteOnly)?, make(4, Access::ReadWrite)?), "`b` is write-only"),
        (refusal(make(4, Access::ReadWrite)?, make(4, Access::ReadOnly)?), "`sum` is read-only"),
    ];
    for (error, reason) in cases {
        assert_mentions(error?, &[reason]);
    }
    Ok(())
}

#[test]
fn slices_are_added_unless_the_sum_overlaps() {
    on_each_driver(|context| {
        let (queue, all) = (context.queue()?, context.buffer_from(&[1u32; 3072])?);
        let third = |index: usize| all.slice(index * 1024..(index + 1) * 1024);
        clkit_ops::add(&queue, &third(0)?, &third(0)?, &mut third(2)?)?;
        assert_eq!(queue.read(&all.slice(2047..2049)?)?, [1, 2]);
        let error = clkit_ops::add(&queue, &third(0)?, &third(1)?, &mut third(1)?).unwrap_err();
        assert_mentions(error, &["`sum` shares elements with `b`"]);
        Ok(())
    });
}
