//! Buffers, pinned memory and transfers.

use clkit::vector::Double16;
use clkit::{Access, Code};
use clkit_testing::on_each_driver;

use crate::{assert_refused, kernel, run};

#[test]
fn new_buffers_are_zero_even_in_used_memory() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        for len in [1, 3, 6, 100, 4096, 100_001] {
            for access in [Access::ReadWrite, Access::ReadOnly, Access::WriteOnly] {
                assert_eq!(queue.read(&context.buffer_from(&vec![0xA5u8; len])?)?, vec![0xA5; len]);
                let fresh = context.buffer_builder().access(access).zeroed::<u8>(len)?;
                assert_eq!(queue.read(&fresh)?, vec![0; len]);
            }
        }
        let mut partly_written = context.buffer::<i32>(3)?;
        run(
            &queue,
            &kernel(context, "kernel void k(global int *x) { x[1] += 5; }")?,
            (&mut partly_written,),
        )?;
        assert_eq!(queue.read(&partly_written)?, [0, 5, 0]);
        Ok(())
    });
}

#[test]
fn data_makes_the_round_trip_by_every_route() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        for len in [0, 1, 70_001] {
            let data = |seed: u32| (0..len as u32).map(|i| i * 7 + seed).collect::<Vec<_>>();
            let mut buffer = context.buffer::<u32>(len)?;
            let mut back = vec![9; len];
            queue.write(&mut buffer, &data(1))?;
            queue.read_into(&buffer, &mut back)?;
            assert_eq!(back, data(1));

            let upload = queue.non_blocking().write(&mut buffer, data(2))?;
            let download = queue.non_blocking().after(upload.event()).read_into(&buffer, back)?;
            assert_eq!((download.wait()?, upload.wait()?), (data(2), data(2)));

            let mut pinned = context.pinned::<u32>(len)?;
            assert_eq!(pinned.as_slice()?, vec![0; len]);
            queue.non_blocking().write_pinned(&mut buffer, &context.pinned_from(&data(3))?)?;
            let event = queue.non_blocking().read_pinned(&buffer, &mut pinned)?;
            assert_eq!(pinned.as_slice()?, data(3));
            assert!(event.is_complete()?);
        }
        Ok(())
    });
}

#[test]
fn pinned_memory_is_aligned_for_its_type() {
    on_each_driver(|context| {
        let held =
            (1..9).map(|len| context.pinned::<Double16>(len)).collect::<Result<Vec<_>, _>>()?;
        for pinned in &held {
            assert!(pinned.as_slice()?.as_ptr().is_aligned());
        }
        Ok(())
    });
}

#[test]
fn a_wrong_length_is_refused_and_loses_nothing() {
    on_each_driver(|context| {
        let queue = context.queue()?;
        let mut buffer = context.buffer_builder().name("weights").copy_of(&[1, 2, 3])?;
        let code = Code::CL_INVALID_VALUE;
        assert_refused(
            queue.write(&mut buffer, &[0; 4]),
            code,
            &["buffer `weights` of 3 `i32`", "4 elements"],
        );
        assert_refused(
            queue.read_into(&buffer, &mut [0]),
            code,
            &["clEnqueueReadBuffer", "1 element"],
        );
        let refused = queue.non_blocking().write(&mut buffer, vec![8, 9]).unwrap_err();
        assert_eq!(refused.into_data(), [8, 9]);
        assert_eq!(queue.read(&buffer)?, [1, 2, 3]);
        Ok(())
    });
}

#[test]
fn a_buffer_past_the_limit_is_refused() {
    on_each_driver(|context| {
        let limit = context.device().max_mem_alloc_size()?;
        let (len, code) = (limit as usize / 4 + 1, Code::CL_INVALID_BUFFER_SIZE);
        assert_refused(
            context.buffer::<f32>(len),
            code,
            &[&format!("{len} `f32`"), &limit.to_string()],
        );
        assert_refused(context.buffer::<f64>(usize::MAX), code, &[context.device().name()]);
        assert_refused(context.pinned::<f64>(usize::MAX), code, &["pinned memory"]);
        Ok(())
    });
}
