//! The kernels' sizes and data.

use clkit::{Buffer, Context};
use clkit_sanitizer::{Argument, Device, Handle, LocalDevice, Range, Value};

use crate::Fallible;

pub(crate) const KERNELS: &str = include_str!("kernels.cl");
const TILE: u64 = 16;
const GROUP: u64 = 256;

/// One launch. The kernel takes its inputs, its output and `n`.
pub(crate) struct Problem {
    pub(crate) kernel: &'static str,
    pub(crate) n: u64,
    pub(crate) range: Range,
    /// Whether the kernel adds to its output, which the host must then clear.
    pub(crate) accumulates: bool,
    input_lens: Vec<u64>,
    output_len: u64,
}

/// The problems for vectors of `len` floats, and for matrices with this `side`.
pub(crate) fn problems(len: u64, side: u64) -> [Problem; 6] {
    let line = |items| Range { offset: Vec::new(), global: vec![items], local: vec![GROUP] };
    let square = |side| Range { offset: Vec::new(), global: vec![side; 2], local: vec![TILE; 2] };
    let new = |kernel, n, range, input_lens, output_len| Problem {
        kernel,
        n,
        range,
        accumulates: false,
        input_lens,
        output_len,
    };
    let matmul = |kernel| new(kernel, side, square(side), vec![side * side; 2], side * side);
    [
        new("add", len, line(len), vec![len; 2], len),
        matmul("naive_matmul"),
        matmul("tiled_matmul"),
        new("reduction", len, line(len), vec![len], len / GROUP),
        new("stencil", len.isqrt(), square(len.isqrt()), vec![len], len),
        Problem { accumulates: true, ..new("histogram", len, line(len / 64), vec![len], GROUP) },
    ]
}

/// A problem's buffers, and its kernel as it is, on one device.
pub(crate) struct Prepared {
    pub(crate) device: LocalDevice,
    pub(crate) arguments: Vec<Argument>,
    pub(crate) output: Handle,
    pub(crate) output_size: u64,
    kernel: Handle,
    _alive: Vec<Buffer<f32>>,
}

impl Problem {
    pub(crate) fn prepare(&self, context: &Context) -> Fallible<Prepared> {
        let queue = context.queue_builder().profiling(true).build()?;
        // SAFETY: all handles come from this context, and each kernel stays inside its buffers.
        let mut device = unsafe { LocalDevice::new(&queue) }?;
        let mut random = fastrand::Rng::with_seed(1);
        let mut buffers = Vec::new();
        for &len in &self.input_lens {
            // Sums of these small halves are exact, however the compiler orders or fuses them.
            let values = Vec::from_iter((0..len).map(|_| f32::from(random.i8(..)) / 2.0));
            buffers.push(context.buffer_from(&values)?);
        }
        buffers.push(context.buffer(self.output_len as usize)?);
        let output = Handle::of(buffers[self.input_lens.len()].as_raw()?);
        let mut arguments = buffers.iter().map(Argument::buffer).collect::<Result<Vec<_>, _>>()?;
        arguments.push(Argument::value(self.n as i32));
        let kernel = device.build(&[KERNELS.into()], "", self.kernel)?;
        let output_size = 4 * self.output_len;
        Ok(Prepared { device, arguments, output, output_size, kernel, _alive: buffers })
    }
}

impl Prepared {
    /// Removes the last results, so that a launch must make its own.
    pub(crate) fn clear_output(&mut self) -> Fallible<()> {
        // Oclgrind takes memory that was only filled to be uninitialised.
        Ok(self.device.write(self.output, &vec![0; self.output_size as usize])?)
    }

    pub(crate) fn read_output(&mut self) -> Fallible<Vec<u8>> {
        Ok(self.device.read(self.output, self.output_size)?)
    }

    pub(crate) fn launch_unchecked(&mut self, range: &Range) -> Fallible<()> {
        let values: Vec<Value> = self.arguments.iter().map(Argument::as_value).collect();
        Ok(self.device.launch(self.kernel, &values, range)?)
    }
}
