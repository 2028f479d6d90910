//! Large transfers. The proxy presents PoCL as a discrete GPU, so that transfers are staged. PoCL
//! itself gets mappings at some addresses.

use clkit::{Context, Result};
use clkit_testing::{POCL, Proxy, device_of, on_each_driver};

use crate::ordering::stall;

const MIB: usize = 1 << 20;

/// Distinct words, so that a test notices a piece in the wrong place.
pub(crate) fn words(len: usize, seed: u32) -> Vec<u32> {
    let block: Vec<_> = (0..100_003).map(|i: u32| (i + seed).wrapping_mul(0x9E37_79B1)).collect();
    let mut words = block.repeat(len.div_ceil(block.len()));
    words.truncate(len);
    words
}

/// Moves a gibibyte, which is enough to fill the pool.
fn round_trips(context: &Context) -> Result<()> {
    let (queue, len) = (context.queue()?, 32 * MIB + 12_345);
    let buffer = context.buffer::<u32>(len + 3)?;
    let mut inner = buffer.slice(1..=len)?;
    for seed in 1..=4 {
        let data = words(len, seed);
        queue.write(&mut inner, &data)?;
        assert!(queue.read(&inner)? == data);
    }
    assert_eq!(
        (queue.read(&buffer.slice(..1)?)?, queue.read(&buffer.slice(len + 1..)?)?),
        (vec![0], vec![0, 0])
    );
    let data = words(5 * MIB, 9);
    assert!(queue.read(&context.buffer_from(&data)?)? == data);
    Ok(())
}

#[test]
fn only_a_device_with_memory_of_its_own_is_staged_for() {
    on_each_driver(|context| {
        if crate::is_on(context, "Oclgrind") {
            // The simulator's memory is too small for these transfers.
            assert_eq!(
                round_trips(context).unwrap_err().code(),
                clkit::Code::CL_INVALID_BUFFER_SIZE
            );
            return Ok(());
        }
        round_trips(context)?;
        assert_eq!(context.staging_bytes() > 0, !context.device().host_unified_memory()?);
        Ok(())
    });
}

#[test]
fn transfers_are_right_and_in_order_at_any_page_offset_on_pocl() -> Result<()> {
    const PAGE: usize = 1024;
    let context = Context::new(&device_of(POCL))?;
    let (queue, other) = (context.queue()?, context.queue()?);
    for (len, distances) in [(40_001, &[0, 1, 7, 8][..]), (4 * MIB + 3, &[1, 28, 256])] {
        let whole = context.buffer::<u32>(len + 33)?;
        let mut buffer = whole.slice(32..32 + len)?;
        let storage = queue.map(&buffer)?.as_slice()?.as_ptr().addr() / 4;
        for (seed, &distance) in (1..).zip(distances) {
            // In both directions, the target lies `distance` words after the source within a page.
            let (data, mut copy) = (words(len + PAGE, seed), vec![0; len + PAGE]);
            let start = |of: &[u32], at: usize| at.wrapping_sub(of.as_ptr().addr() / 4) % PAGE;
            let data = &data[start(&data, storage - distance)..][..len];
            let at = start(&copy, storage + distance);

            stall(&other, &buffer)?;
            queue.write(&mut buffer, data)?;
            assert!(other.non_blocking().read(&buffer)?.wait()? == data, "write after write");
            stall(&other, &buffer)?;
            queue.read_into(&buffer, &mut copy[at..][..len])?;
            assert!(copy[at] == data[0] + 1 && copy[at + 1..at + len] == data[1..]);
            assert!(copy[..at].iter().chain(&copy[at + len..]).all(|&word| word == 0));

            let view = queue.map(&buffer)?;
            queue.read_into(&buffer, &mut copy[at..][..len])?;
            assert!(view.as_slice()? == &copy[at..][..len], "a read beside a mapping");
        }
        let all = queue.read(&whole)?;
        assert_eq!((&all[..32], all[32 + len]), (&[0; 32][..], 0));
    }
    Ok(())
}

#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64", target_env = "gnu"))]
fn only_a_slow_transfer_of_a_private_buffer_is_mapped_by_proxy() -> Result<()> {
    const LEN: usize = 256 << 10;
    const PAGE: usize = 4096;
    #[derive(Clone, Copy)]
    #[repr(align(4096))]
    struct Aligned([u8; LEN]);
    impl AsMut<[u8]> for Aligned {
        fn as_mut(&mut self) -> &mut [u8] {
            &mut self.0
        }
    }

    let proxy = Proxy::new(&["NAMED_POCL"]);
    let context = Context::new(&proxy.device())?;
    let queue = context.queue()?;
    // The end of a mapping has an event, and a plain read has none.
    let is_mapped = |buffer: &clkit::Buffer<u8>, distance: usize| -> Result<bool> {
        let storage = queue.map(buffer)?.as_slice()?.as_ptr().addr();
        let mut host = vec![0; LEN + PAGE];
        let at = (storage + distance).wrapping_sub(host.as_ptr().addr()) % PAGE;
        queue.finish()?;
        let before = proxy.events_made();
        queue.read_into(buffer, &mut host[at..][..LEN])?;
        assert!(host[at..][..LEN] == [7; LEN]);
        Ok(proxy.events_made() > before)
    };
    let (own, mut small) = (context.buffer_from(&[7; LEN])?, context.buffer_from(&[0u8])?);
    assert!(is_mapped(&own, 16)?);
    let before = proxy.events_made();
    queue.write(&mut small, &[1])?;
    assert_eq!(proxy.events_made(), before, "a write on an idle queue needs no event");
    assert!(!is_mapped(&own, PAGE / 2)?);

    // SAFETY: the buffer is live, and both owners only read it.
    let raw = unsafe { clkit::Buffer::from_raw(&context, own.as_raw()?)? };
    assert!(!is_mapped(&raw, 16)?);
    assert!(!is_mapped(&context.buffer_builder().wrap(Aligned([7; LEN]))?, 16)?);

    let mut fresh = context.buffer_from(&[7u8; LEN])?;
    proxy.fail_after(0);
    assert_eq!(queue.write(&mut fresh, &[0; LEN]).unwrap_err().call(), "clEnqueueWriteBuffer");
    Ok(())
}

#[test]
fn the_pool_grows_with_traffic_and_keeps_to_its_limit_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["DISCRETE"]);
    let context = Context::new(&proxy.device())?;
    context.buffer_from(&words(8 * MIB, 0))?;
    assert_eq!(context.staging_bytes(), 0, "one transfer of 32 MiB does not repay pinning");
    let before = proxy.events_made();
    round_trips(&context)?;
    assert!((1..=128 * MIB).contains(&context.staging_bytes()));
    assert!(proxy.events_made() - before > 400, "each chunk is a command");

    for (limit, kept) in [(0, 0), (9 * MIB, 8 * MIB)] {
        context.set_staging_limit(limit);
        round_trips(&context)?;
        assert_eq!(context.staging_bytes(), kept);
    }
    drop(context);
    assert_eq!(proxy.leaked_objects(), 0);
    Ok(())
}

#[test]
fn a_failure_to_pin_falls_back_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["DISCRETE", "NO_PINNING"]);
    let context = Context::new(&proxy.device())?;
    round_trips(&context)?;
    assert_eq!(context.staging_bytes(), 0);
    Ok(())
}

#[test]
fn a_staged_transfer_is_one_command_among_others_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["DISCRETE"]);
    let context = Context::new(&proxy.device())?;
    round_trips(&context)?;
    let (first, second, buffer) =
        (context.queue()?, context.queue()?, context.buffer::<u32>(4 * MIB)?);
    stall(&first, &buffer)?;
    assert_eq!(second.read(&buffer)?[..2], [1, 0]);

    let (unordered, gate) =
        (context.queue_builder().out_of_order(true).build()?, context.user_event()?);
    unordered.non_blocking().after(gate.event()).marker()?;
    unordered.read(&buffer)?;
    stall(&first, &context.buffer(1)?)?;
    let barrier = unordered.non_blocking().after(&first.marker()?).barrier()?;
    gate.complete()?;
    unordered.read(&buffer)?;
    assert!(barrier.is_complete()?, "out of order, a transfer waits for barriers and no more");

    first.fill(&mut buffer.slice(..)?, 0)?;
    std::thread::scope(|scope| {
        scope.spawn(|| {
            (0..60).for_each(|value| {
                first.fill(&mut buffer.slice(..).unwrap(), value).and(first.finish()).unwrap()
            })
        });
        for value in 0..20 {
            let data = first.read(&buffer)?;
            assert!(data == vec![data[0]; data.len()], "a fill ran in the midst of a read");
            second.write(&mut buffer.slice(..)?, &vec![value; data.len()])?;
        }
        Ok(())
    })
}

#[test]
fn a_failure_in_a_staged_transfer_is_reported_and_leaks_nothing_by_proxy() -> Result<()> {
    let proxy = Proxy::new(&["DISCRETE"]);
    let context = Context::new(&proxy.device())?;
    round_trips(&context)?;
    let (queue, mut buffer, data) = (context.queue()?, context.buffer(4 * MIB)?, words(4 * MIB, 1));
    for calls in 0.. {
        proxy.fail_after(calls);
        let outcome = queue.write(&mut buffer, &data).and_then(|()| queue.read(&buffer));
        let has_failed = proxy.has_failed();
        assert!(outcome.map_or(has_failed, |read| read == data), "after {calls} calls");
        if !has_failed {
            break;
        }
    }
    drop((queue, buffer, context));
    assert_eq!(proxy.leaked_objects(), 0);
    Ok(())
}
