//! Computations in chunks.

use clkit::{Code, Context, Out, Result};
use clkit_testing::{Proxy, on_each_driver};

use crate::staging::words;
use crate::{assert_refused, kernel};

const MIX: &str =
    "kernel void k(global const uint *in, global uint *both, global ulong *out, ulong start) {
    size_t i = get_global_id(0);
    both[i] += in[i];
    out[i] = start + i;
}";

/// Streams slices of two widths each way, and gives the chunks' lengths.
fn mix(context: &Context, len: usize, chunk_len: Option<usize>) -> Result<Vec<usize>> {
    let (queue, k) = (context.queue()?, kernel(context, MIX)?);
    let (input, mut both, mut output) = (words(len, 1), words(len, 2), vec![u64::MAX; len]);
    let (stream, mut lens) =
        (chunk_len.into_iter().fold(queue.stream(), clkit::Stream::chunk_len), Vec::new());
    stream.run((&input, &mut both, Out(&mut output)), |range, (input, both, output)| {
        lens.push(output.len());
        // SAFETY: each work-item has its own element of each buffer.
        unsafe { queue.launch(&k, range.len(), (&input, &both, &output, range.start as u64)) }
    })?;
    assert!(output.into_iter().eq(0..len as u64));
    assert!(both.into_iter().eq(input.iter().zip(words(len, 2)).map(|(a, b)| a.wrapping_add(b))));
    Ok(lens)
}

#[test]
fn every_chunk_is_computed_once_and_in_order() {
    on_each_driver(|context| {
        assert_eq!(mix(context, 730, Some(100))?, [100, 100, 100, 100, 100, 100, 100, 30]);
        assert_eq!(mix(context, 5, Some(usize::MAX))?, [5]);
        assert_eq!(mix(context, 5, None)?, [5]);
        assert_eq!(mix(context, 0, None)?, []);
        assert_refused(mix(context, 5, Some(0)), Code::CL_INVALID_VALUE, &["at least 1"]);
        let uneven = context.queue()?.stream().run((&[1, 2][..], &mut vec![0u8; 3]), |_, _| Ok(()));
        assert_refused(uneven, Code::CL_INVALID_VALUE, &["[2, 3]"]);
        Ok(())
    });
}

#[test]
fn an_error_or_a_panic_stops_the_stream() {
    on_each_driver(|context| {
        let (queue, mut data, mut calls) = (context.queue()?, vec![0u8; 100], 0);
        let stream = queue.stream().chunk_len(1);
        let outcome = stream.run((&mut data,), |range, (chunk,)| {
            calls += 1;
            chunk.slice(..range.start / 5 + 1).map(drop)
        });
        assert_refused(outcome, Code::CL_INVALID_VALUE, &["a chunk of 1 `u8`"]);
        assert_eq!(calls, 6);
        let panics =
            std::panic::AssertUnwindSafe(|| stream.run((&mut data,), |_, _| panic!("on purpose")));
        assert!(std::panic::catch_unwind(panics).is_err());
        Ok(())
    });
}

#[test]
fn data_larger_than_the_device_goes_through_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["MEMORY=1048576"]);
    let context = Context::new(&proxy.device())?;
    assert_refused(context.buffer::<u32>(1 << 20), Code::CL_INVALID_BUFFER_SIZE, &[]);
    assert!(mix(&context, 1 << 20, None)?.len() > 16);
    drop(context);
    assert_eq!(proxy.leaked_objects(), 0);
    Ok(())
}

#[test]
fn large_chunks_are_staged_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["DISCRETE"]);
    let context = Context::new(&proxy.device())?;
    mix(&context, (17 << 20) + 5, Some(4 << 20))?;
    assert!(context.staging_bytes() > 0);
    Ok(())
}
