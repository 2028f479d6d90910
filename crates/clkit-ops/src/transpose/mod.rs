//! Copies a matrix into its transpose.

#[cfg(all(test, target_os = "linux"))]
mod tests;

use std::ops::Deref;

use clkit::{ArgList, Buffer, Code, Error, ErrorKind, Kernel, Pod, Queue, Result, Untyped};

use crate::matrix::Matrix;
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::launch::GROUP_SIZE;
use crate::runtime::operands::Call;
use crate::runtime::program::program;

/// The side of the largest tile on a GPU.
const TILE_SIDE: usize = 64;
/// The most bytes of a tile that one work-item holds in registers.
const HELD_BYTES: usize = 64;
/// How many elements each of a GPU's work-items copies without a tile.
const COPIES_EACH: usize = 8;
/// A CPU's work-item takes a patch of this side, or one of the same area.
const CPU_PATCH_SIDE: usize = 256;
const CACHE_LINE_BYTES: usize = 64;

/// Sets `b` to the transpose of `a`. The elements are copied bit for bit, and may be of any type
/// that has 1, 2, 4, 8 or 16 bytes.
///
/// Each matrix has a layout of its own. To copy a matrix into another layout or into a block of a
/// larger one, pass [`a.transposed()`](Matrix::transposed). `b` may hold a `&Buffer` or a
/// `&mut Buffer`.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::{Matrix, transpose};
///
/// let queue = context.queue()?;
/// let (a, mut b) = (context.buffer_from(&[1, 2, 3, 4, 5, 6])?, context.buffer(6)?);
/// transpose(&queue, Matrix::row_major(&a, 2, 3), Matrix::row_major(&mut b, 3, 2))?;
/// assert_eq!(queue.read(&b)?, [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If the shapes do not agree, a matrix does not fit its buffer, the two share elements, a buffer's
/// [access](clkit::Access) forbids its use, or `T` has another size.
pub fn transpose<T: Pod>(
    queue: &Queue,
    a: Matrix<&Buffer<T>>,
    b: Matrix<impl Deref<Target = Buffer<T>>>,
) -> Result<()> {
    let (call, b) = (Call::new("clkit_ops::transpose", queue), b.within(&*b.buffer));
    if (b.rows, b.columns) != (a.columns, a.rows) {
        let message =
            format!("`a` is {} x {}, and `b` is {} x {}", a.rows, a.columns, b.rows, b.columns);
        return Err(call.usage_error(message, format!("make `b` {} x {}", a.columns, a.rows)));
    }
    let variant = Variant::new(call, size_of::<T>())?;
    call.require_apart(&call.output("b", &b)?, &[call.input("a", &a)?])?;
    if a.rows == 0 || a.columns == 0 {
        return Ok(());
    }

    // From here on, `from` is copied to `to`, which has the same shape. `from` is row-major.
    let (from, to) = if a.is_row_major { (a, b.transposed()) } else { (a.transposed(), b) };
    let kernels = cached(queue.context(), variant, |variant| variant.build(call))?;
    let (kernel, groups, arguments) = match &kernels.turn_tiles {
        Some(kernel) if !to.is_row_major && from.rows.min(from.columns) > variant.side / 4 => {
            let mut arguments = ArgList::new();
            arguments.push(from.rows as u64).push(from.columns as u64);
            for matrix in [from, to] {
                arguments.push(Untyped(matrix.buffer)).push(matrix.offset as u64);
                arguments.push(matrix.leading_dimension as u64);
            }
            let tiles = from.rows.div_ceil(variant.side) * from.columns.div_ceil(variant.side);
            (kernel, tiles, arguments)
        }
        _ => {
            let (patches, arguments) = variant.patches(from, to);
            (&kernels.copy_patches, patches, arguments)
        }
    };
    let items = variant.gpu_items.unwrap_or(1);
    // SAFETY: both matrices lie inside their buffers, and share no element. The kernels stay inside
    // the matrices, and each element belongs to one work-item.
    unsafe { queue.launch_builder(kernel, groups * items).local(items).run(&arguments) }
}

#[derive(Clone)]
struct Kernels {
    /// Only a GPU has this kernel.
    turn_tiles: Option<Kernel>,
    copy_patches: Kernel,
}

/// Everything that the compiled kernels depend on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Variant {
    element: &'static str,
    /// The side of a GPU's tile, or of the square that a CPU transposes in registers.
    side: usize,
    /// The size of a work-group of `gpu.cl`. `None` selects `cpu.cl`.
    gpu_items: Option<usize>,
}

impl Variant {
    fn new(call: Call<'_>, bytes: usize) -> Result<Self> {
        let element = match bytes {
            1 => "uchar",
            2 => "ushort",
            4 => "uint",
            8 => "ulong",
            16 => "uint4",
            _ => {
                let message = format!("each element has {bytes} bytes");
                let code = Code::CL_INVALID_VALUE;
                let error = Error::new(ErrorKind::Unsupported, code, call.name, message);
                return Err(error.with_help("use a type of 1, 2, 4, 8 or 16 bytes"));
            }
        };
        let hardware = Hardware::of_queue(call.queue)?;
        if hardware.is_cpu && !hardware.cuts_loops_short {
            // OpenCL C has no vectors of vectors. Longer vectors than the CPU's would not fit its
            // registers.
            let vector_bytes =
                hardware.vector_bytes.clamp(16, CACHE_LINE_BYTES).next_power_of_two();
            let side = if bytes == 16 { 1 } else { (vector_bytes / bytes).min(16) };
            return Ok(Self { element, side, gpu_items: None });
        }
        let items: usize = 1 << GROUP_SIZE.min(hardware.group_size).max(1).ilog2();
        let mut side = TILE_SIDE.min(items);
        while side * side * bytes.max(4) > items * HELD_BYTES
            || side * (side + 1) * bytes > hardware.local_bytes && side > 1
        {
            side /= 2;
        }
        Ok(Self { element, side, gpu_items: Some(items.min(side * side)) })
    }

    /// The number of elements in a patch.
    fn patch(self) -> usize {
        self.gpu_items.map_or(CPU_PATCH_SIDE.pow(2), |items| items * COPIES_EACH)
    }

    fn build(self, call: Call<'_>) -> Result<Kernels> {
        let builder = program(call, &[])?
            .define("ELEMENT", self.element)
            .define("SIDE", self.side)
            .define("PATCH", self.patch());
        let program = match self.gpu_items {
            Some(items) => builder.define("ITEMS", items).build(include_str!("gpu.cl"))?,
            None => builder.build(include_str!("cpu.cl"))?,
        };
        Ok(Kernels {
            turn_tiles: self.gpu_items.map(|_| program.kernel("turn_tiles")).transpose()?,
            copy_patches: program.kernel("copy_patches")?,
        })
    }

    /// The number of patches for `copy_patches`, and its arguments.
    fn patches<'a, T: Pod>(
        self,
        mut from: Matrix<&'a Buffer<T>>,
        mut to: Matrix<&'a Buffer<T>>,
    ) -> (usize, ArgList<'a>) {
        let (patch, mut widest) = (self.patch(), self.patch());
        if !to.is_row_major && self.gpu_items.is_none() {
            widest = patch / from.rows.next_power_of_two().min(CPU_PATCH_SIDE);
        } else if !to.is_row_major && from.rows < from.columns {
            // Neighbouring work-items go along the short side. The other matrix then gets only a
            // few runs of adjacent elements.
            (from, to) = (from.transposed(), to.transposed());
        }
        let width = from.columns.next_power_of_two().min(widest);
        let mut arguments = ArgList::new();
        arguments.push(from.rows as u64).push(from.columns as u64).push(width.ilog2());
        for matrix in [from, to] {
            let (stride, step) = matrix.strides();
            arguments.push(Untyped(matrix.buffer)).push(matrix.offset as u64);
            arguments.push(stride as u64).push(step as u64);
        }
        (from.rows.div_ceil(patch / width) * from.columns.div_ceil(width), arguments)
    }
}
