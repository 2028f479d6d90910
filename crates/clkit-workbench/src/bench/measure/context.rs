//! The open device, and the helper kernels that all benchmarks use to make and check their data.

use std::sync::{Mutex, OnceLock};

use clkit::{Buffer, Context, Kernel, Pinned, Program, Queue, Result};
use clkit_host::message;
use clkit_host::survey::Address;

use super::hardware::{DeviceClass, Hardware};
use super::outcome::NotMeasured;
use super::pattern::{self, Pattern, Weights};

const SOURCE: &str = concat!(
    include_str!("lanes.cl"),
    include_str!("support.cl"),
    include_str!("memory.cl"),
    include_str!("sort.cl")
);
/// The kernels use 32-bit indices, and an index may pass the end by one work-group's share.
const MAX_BUFFER_BYTES: u64 = 4 << 31;
/// How many words one work-item fills or adds up.
pub(super) const WORDS_PER_ITEM: usize = 4096;
/// How many vectors a work-item of a `read_*` kernel loads in one round.
pub(super) const FETCHES: usize = 16;

pub(super) struct BenchContext {
    pub(super) queue: Queue,
    pub(super) hardware: Hardware,
    /// The value of `--size`.
    pub(super) size: Option<usize>,
    pub(super) sweeps_transfers: bool,
    /// The kernels of all the arithmetic benchmarks, if they were built ahead.
    pub(super) arithmetic: OnceLock<Program>,
    /// These are kept from one transfer benchmark to the next, because pinning is slow.
    pub(super) spare_pinned: Mutex<Vec<Pinned<u32>>>,
}

impl BenchContext {
    pub(super) fn open(
        address: &Address,
        size: Option<usize>,
        sweeps_transfers: bool,
    ) -> Result<Self> {
        let context = address.context()?;
        Ok(Self {
            queue: context.queue()?,
            hardware: Hardware::of(context.device())?,
            size,
            sweeps_transfers,
            arithmetic: OnceLock::new(),
            spare_pinned: Mutex::default(),
        })
    }

    pub(super) fn context(&self) -> &Context {
        self.queue.context()
    }

    /// A kernel from `memory.cl`, `sort.cl` or `support.cl`. They form one program, because each
    /// build has a fixed cost.
    pub(super) fn kernel(&self, name: &str) -> Result<Kernel> {
        struct Common(Program);
        let common = self.context().cached(|| {
            let has_f64 = self.queue.device().has_extension("cl_khr_fp64")?;
            let builder = self
                .context()
                .program_builder()
                .define("HAS_F64", u8::from(has_f64))
                .define("PERIOD", pattern::PERIOD)
                .define("SCATTER", format_args!("{}u", pattern::SCATTER))
                .define("FETCHES", FETCHES);
            builder.build(SOURCE).map(Common)
        })?;
        common.0.kernel(name)
    }

    /// The work-group size for a kernel whose neighbouring work-items access neighbouring memory.
    /// It is a power of two. A CPU is fastest when one work-item goes through the memory in order.
    pub(super) fn group_size(&self, kernel: &Kernel) -> Result<usize> {
        let is_serial = matches!(self.hardware.class, DeviceClass::Cpu | DeviceClass::Simulator);
        self.group_size_up_to(kernel, if is_serial { 1 } else { 256 })
    }

    /// The largest power of two, up to `wanted`, that the kernel can have as its work-group size.
    pub(super) fn group_size_up_to(&self, kernel: &Kernel, wanted: usize) -> Result<usize> {
        let device = self.queue.device();
        let widest = device.max_work_item_sizes()?.first().copied().unwrap_or(1);
        let most = kernel.limits(device)?.max_work_group_size.min(widest);
        Ok(1 << most.clamp(1, wanted).ilog2())
    }

    pub(super) fn require_extension(&self, name: &str) -> Result<(), NotMeasured> {
        match self.queue.device().has_extension(name)? {
            true => Ok(()),
            false => {
                Err(NotMeasured::Unsupported(message!("the device does not list {name}", name)))
            }
        }
    }

    /// Fails unless the buffers fit on the device together. There is one buffer of `len` elements
    /// for each entry of `element_sizes`.
    pub(super) fn require_memory(
        &self,
        len: usize,
        element_sizes: &[usize],
    ) -> Result<(), NotMeasured> {
        let bytes = element_sizes.iter().map(|&size| (len as u64).saturating_mul(size as u64));
        let (most, memory) =
            (self.hardware.largest_buffer.min(MAX_BUFFER_BYTES), self.hardware.memory);
        if bytes.clone().any(|bytes| bytes > most) {
            Err(NotMeasured::TooLarge(message!("a buffer can hold only {most} bytes", most)))
        } else if bytes.sum::<u64>() > memory {
            Err(NotMeasured::TooLarge(message!("the device has only {memory} bytes", memory)))
        } else {
            Ok(())
        }
    }

    /// A buffer of `len` words of `pattern`, made on the device.
    pub(super) fn filled_buffer(&self, pattern: Pattern, len: usize) -> Result<Buffer<u32>> {
        let (fill, mut words) = (self.kernel("fill")?, self.context().buffer(len)?);
        let (items, group) = self.launch_shape(&fill, len)?;
        let arguments = (&mut words, len as u32, WORDS_PER_ITEM as u32, pattern.high_bits);
        // SAFETY: each of the `len` words is written by one work-item, and nothing else is written.
        unsafe { self.queue.launch_builder(&fill, items).local(group).run(arguments)? };
        Ok(words)
    }

    /// The wrapping, weighted sum of `words`. The device does most of the work, because a download
    /// would take far longer than the benchmark.
    pub(super) fn checksum(&self, words: &Buffer<u32>, weights: Weights) -> Result<u64> {
        let kernel = self.kernel("total")?;
        let (items, group) = self.launch_shape(&kernel, words.len())?;
        let mut parts = self.context().buffer::<u64>(items)?;
        let arguments =
            (words, words.len() as u32, WORDS_PER_ITEM as u32, weights as u32, &mut parts);
        // SAFETY: the kernel reads only within the given length, and each work-item writes its own
        // element of `parts`.
        unsafe { self.queue.launch_builder(&kernel, items).local(group).run(arguments)? };
        Ok(self.queue.read(&parts)?.into_iter().fold(0, u64::wrapping_add))
    }

    /// The global and local size of a kernel that uses `FOR_SHARE`, for this many words.
    pub(super) fn launch_shape(&self, kernel: &Kernel, words: usize) -> Result<(usize, usize)> {
        let group = self.group_size(kernel)?;
        Ok((words.div_ceil(WORDS_PER_ITEM).next_multiple_of(group), group))
    }
}
