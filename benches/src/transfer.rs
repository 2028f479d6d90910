//! Transfers against `opencl3`'s plain calls and against C.
//!
//! Arguments choose among the parts `sizes`, `offsets`, `first`, `pinned` and `stream`. The default
//! is all.

mod common;

use std::cell::{RefCell, RefMut};
use std::error::Error;
use std::ffi::c_void;
use std::ptr::null_mut;
use std::time::Instant;

use clkit::{Context, Device};
use common::quartiles;
use opencl3::command_queue::CommandQueue;
use opencl3::kernel::{ExecuteKernel, Kernel};
use opencl3::memory::{Buffer, CL_MEM_READ_WRITE};
use opencl3::program::Program;
use opencl3::types::CL_BLOCKING;

type Result<T = ()> = std::result::Result<T, Box<dyn Error>>;

const GIB: usize = 1 << 30;
const STAGING_LIMIT: usize = 128 << 20;

#[link(name = "peers", kind = "static")]
#[link(name = "OpenCL")]
unsafe extern "C" {
    fn c_pin(device: *mut c_void, bytes: usize) -> *mut f32;
    safe fn c_upload();
    safe fn c_download();
}

/// A context and a queue of `opencl3`'s.
struct Peer {
    queue: CommandQueue,
    context: opencl3::context::Context,
}

impl Peer {
    fn new(device: &Device) -> Result<Self> {
        let context =
            opencl3::context::Context::from_device(&opencl3::device::Device::new(device.as_raw()))?;
        Ok(Self { queue: CommandQueue::create_default(&context, 0)?, context })
    }

    fn buffer(&self, len: usize) -> Result<Buffer<f32>> {
        // SAFETY: there is no host memory.
        Ok(unsafe { Buffer::create(&self.context, CL_MEM_READ_WRITE, len, null_mut())? })
    }

    fn write(&self, buffer: &mut Buffer<f32>, data: &[f32]) -> Result {
        // SAFETY: the call blocks.
        unsafe { self.queue.enqueue_write_buffer(buffer, CL_BLOCKING, 0, data, &[])? };
        Ok(())
    }

    fn read(&self, buffer: &Buffer<f32>, data: &mut [f32]) -> Result {
        // SAFETY: the call blocks.
        unsafe { self.queue.enqueue_read_buffer(buffer, CL_BLOCKING, 0, data, &[])? };
        Ok(())
    }
}

/// Whole numbers, so that sums are exact, in no order that a wrong offset would keep.
fn numbers(bytes: usize, odd: u32) -> Vec<f32> {
    (0..bytes as u32 / 4).map(|i| (i.wrapping_mul(odd) >> 10) as f32).collect()
}

fn seconds(work: impl FnOnce() -> Result) -> Result<f64> {
    let clock = Instant::now();
    work()?;
    Ok(clock.elapsed().as_secs_f64())
}

fn seconds_each(calls: usize, mut call: impl FnMut() -> Result) -> Result<f64> {
    Ok(seconds(|| (0..calls).try_for_each(|_| call()))? / calls as f64)
}

/// The median seconds of each, which take turns to go first, after a round of warm-up.
fn duel(
    rounds: usize,
    mut peer: impl FnMut() -> Result<f64>,
    mut ours: impl FnMut() -> Result<f64>,
) -> Result<[f64; 2]> {
    let mut times = Vec::new();
    for round in 0..=rounds {
        times.push(match round % 2 {
            0 => [peer()?, ours()?],
            _ => ours().and_then(|ours| Ok([peer()?, ours]))?,
        });
    }
    Ok([0, 1].map(|side| quartiles(times[1..].iter().map(|round| round[side]))[1]))
}

fn cell(bytes: usize, [peer, ours]: [f64; 2]) -> String {
    let speed = |seconds| bytes as f64 / seconds / 1e9;
    format!("{:6.2} {:6.2} {:5.2}x", speed(peer), speed(ours), peer / ours)
}

fn size_name(bytes: usize) -> String {
    match bytes >> 20 {
        0 => format!("{:4} KiB", bytes >> 10),
        mib => format!("{mib:4} MiB"),
    }
}

/// Each size with an empty pool, and with a full one.
fn sizes(device: &Device, data: &[f32]) -> Result {
    println!("GB/s of opencl3, GB/s of clkit, speed-up: cold up | cold down | warm up | warm down");
    let (peer, context) = (Peer::new(device)?, Context::new(device)?);
    let queue = context.queue()?;
    let mut all = context.buffer_from(data)?;
    // One for both, as a copy's speed depends on where its ends lie.
    let copy = RefCell::new(vec![-1.0; data.len()]);
    let mut rows = Vec::new();
    for cold in [true, false] {
        if !cold {
            (0..3).try_for_each(|_| queue.write(&mut all, data))?;
        }
        let sizes = [12, 14, 16, 18, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30]
            .map(|power| 1usize << power);
        rows.resize(sizes.len(), Vec::new());
        for (bytes, row) in sizes.into_iter().zip(&mut rows) {
            // Several calls a turn, as a GPU is slow to change from one context to the other.
            let (data, calls) = (&data[..bytes / 4], ((4 << 20) / bytes).clamp(1, 50));
            let rounds = (GIB / 2 / bytes).clamp(7, 201);
            let (mut theirs, mut ours) = (peer.buffer(data.len())?, context.buffer(data.len())?);
            let copy = || RefMut::map(copy.borrow_mut(), |copy| &mut copy[..data.len()]);
            let ours_each = |call: &mut dyn FnMut() -> clkit::Result<()>| {
                if cold {
                    context.set_staging_limit(STAGING_LIMIT);
                }
                seconds_each(calls, || Ok(call()?))
            };
            let up = duel(
                rounds,
                || seconds_each(calls, || peer.write(&mut theirs, data)),
                || ours_each(&mut || queue.write(&mut ours, data)),
            )?;
            let down = duel(
                rounds,
                || seconds_each(calls, || peer.read(&theirs, &mut copy())),
                || ours_each(&mut || queue.read_into(&ours, &mut copy())),
            )?;
            copy().fill(-1.0);
            queue.read_into(&ours, &mut copy())?;
            assert!(*copy() == *data);
            row.extend([cell(bytes, up), cell(bytes, down)]);
            if !cold {
                println!("{} | {}", size_name(bytes), row.join(" | "));
            }
        }
    }
    Ok(())
}

/// The host's memory at each offset within a page, because a copy's speed can depend on that.
fn offsets(device: &Device, data: &[f32]) -> Result {
    const PAGE: usize = 4096 / size_of::<f32>();
    println!("GB/s at the worst and the median page offset, opencl3 then clkit: up | down");
    let (peer, context) = (Peer::new(device)?, Context::new(device)?);
    let queue = context.queue()?;
    for bytes in [32 << 10, 128 << 10, 256 << 10, 4 << 20, 64 << 20, 256 << 20] {
        let (len, calls) = (bytes / 4, ((1 << 20) / bytes).max(1));
        let (mut theirs, mut ours) = (peer.buffer(len)?, context.buffer(len)?);
        let host = RefCell::new(data[..len + PAGE].to_vec());
        // Large copies are slow over a wider range of offsets, so longer steps still find it.
        let (step, rounds) = if bytes > 4 << 20 { (64, 3) } else { (4, 9) };
        let mut times = Vec::new();
        for start in (0..PAGE).step_by(step) {
            let host = || RefMut::map(host.borrow_mut(), |host| &mut host[start..][..len]);
            let up = duel(
                rounds,
                || seconds_each(calls, || peer.write(&mut theirs, &host())),
                || seconds_each(calls, || Ok(queue.write(&mut ours, &host())?)),
            )?;
            let down = duel(
                rounds,
                || seconds_each(calls, || peer.read(&theirs, &mut host())),
                || seconds_each(calls, || Ok(queue.read_into(&ours, &mut host())?)),
            )?;
            assert!(queue.read(&ours)? == data[start..][..len] && *host() == data[start..][..len]);
            times.push([up, down]);
        }
        let [up, down] = [0, 1].map(|way| {
            let speeds =
                |side: usize| times.iter().map(move |it| bytes as f64 / it[way][side] / 1e9);
            let worst = |side| speeds(side).fold(f64::MAX, f64::min);
            [0, 1].map(|side| format!("{:6.2} {:6.2}", worst(side), quartiles(speeds(side))[1]))
        });
        println!("{} | {} | {}", size_name(bytes), up.join("  "), down.join("  "));
    }
    Ok(())
}

/// The first upload of a new context, which also allocates the buffer.
fn first(device: &Device, data: &[f32]) -> Result {
    for bytes in [GIB / 16, GIB / 4, GIB] {
        let data = &data[..bytes / 4];
        let theirs = || {
            let peer = Peer::new(device)?;
            let mut buffer = peer.buffer(data.len())?;
            seconds(|| peer.write(&mut buffer, data))
        };
        let ours = || {
            let context = Context::new(device)?;
            let (queue, mut buffer) = (context.queue()?, context.buffer(data.len())?);
            seconds(|| Ok(queue.write(&mut buffer, data)?))
        };
        println!("first upload, {}: {}", size_name(bytes), cell(bytes, duel(11, theirs, ours)?));
    }
    Ok(())
}

fn pinned(device: &Device, data: &[f32]) -> Result {
    let context = Context::new(device)?;
    let (queue, mut buffer) = (context.queue()?, context.buffer(data.len())?);
    let mut ours = context.pinned_from(data)?;
    // SAFETY: the device is live, and C pins this many bytes for good.
    let theirs =
        unsafe { std::ptr::slice_from_raw_parts_mut(c_pin(device.as_raw(), GIB), data.len()) };
    // SAFETY: C's calls block, so nothing else is using its memory, here or below.
    unsafe { (*theirs).copy_from_slice(data) };
    let in_c = |transfer: extern "C" fn()| {
        move || {
            seconds(|| {
                transfer();
                Ok(())
            })
        }
    };

    let up = duel(21, in_c(c_upload), || {
        seconds(|| Ok(queue.non_blocking().write_pinned(&mut buffer, &ours)?.wait()?))
    })?;
    ours.as_mut_slice()?.fill(-1.0);
    // SAFETY: as above.
    unsafe { (*theirs).fill(-1.0) };
    let down = duel(21, in_c(c_download), || {
        seconds(|| Ok(queue.non_blocking().read_pinned(&buffer, &mut ours)?.wait()?))
    })?;
    // SAFETY: as above.
    assert!(ours.as_slice()? == data && unsafe { &*theirs } == data);
    println!("pinned against C: up {} | down {}", cell(GIB, up), cell(GIB, down));
    Ok(())
}

/// From two `Vec`s to a third. The peer's buffers are made beforehand, and the stream's are not.
fn stream(device: &Device, a: &[f32]) -> Result {
    let (b, len) = (numbers(GIB, 0x85EB_CA6B), a.len());
    let (mut their_sum, mut our_sum) = (vec![-1.0; len], vec![-1.0; len]);
    let peer = Peer::new(device)?;
    let program = Program::create_and_build_from_source(&peer.context, common::TEXTBOOK_ADD, "")?;
    let their_add = Kernel::create(&program, "add")?;
    let (mut x, mut y, z) = (peer.buffer(len)?, peer.buffer(len)?, peer.buffer(len)?);
    let mut in_turn = || {
        seconds(|| {
            peer.write(&mut x, a)?;
            peer.write(&mut y, &b)?;
            // SAFETY: each work-item has its own element.
            unsafe {
                let mut launch = ExecuteKernel::new(&their_add);
                launch.set_arg(&x).set_arg(&y).set_arg(&z).set_arg(&(len as i32));
                launch.set_global_work_size(len).enqueue_nd_range(&peer.queue)?;
            }
            peer.read(&z, &mut their_sum)
        })
    };

    let context = Context::new(device)?;
    let (queue, add) = (context.queue()?, context.build(common::TEXTBOOK_ADD)?.kernel("add")?);
    for (name, cold) in [("cold", true), ("warm", false)] {
        let streamed = || {
            if cold {
                context.set_staging_limit(STAGING_LIMIT);
            }
            seconds(|| {
                Ok(queue.stream().run(
                    (a, &b, clkit::Out(&mut our_sum)),
                    |range, (a, b, mut sum)| {
                        // SAFETY: as above.
                        unsafe {
                            queue.launch(&add, range.len(), (&a, &b, &mut sum, range.len() as i32))
                        }
                    },
                )?)
            })
        };
        let [theirs, ours] = duel(5, &mut in_turn, streamed)?;
        println!(
            "add, {name}: in turn {:.1} ms, streamed {:.1} ms, {:.2}x",
            theirs * 1e3,
            ours * 1e3,
            theirs / ours
        );
    }
    assert!(our_sum == their_sum && (0..len).all(|i| our_sum[i] == a[i] + b[i]));
    Ok(())
}

fn main() -> Result {
    let device = common::context()?.device().clone();
    let data = numbers(GIB, 0x9E37_79B1);
    let chosen: Vec<_> = std::env::args().skip(1).filter(|word| !word.starts_with('-')).collect();
    let parts = [
        ("sizes", sizes as fn(&Device, &[f32]) -> Result),
        ("offsets", offsets),
        ("first", first),
        ("pinned", pinned),
        ("stream", stream),
    ];
    for (name, part) in parts {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            part(&device, &data)?;
        }
    }
    Ok(())
}
