//! The product on a CPU: packed panels and wide vectors.

mod batch;
mod blocking;
mod portion;

use std::ops::Range;

pub(super) use blocking::Blocking;
use blocking::Macros;
use clkit::{ArgList, Buffer, Context, Kernel, ProgramBuilder, Queue, Result, Untyped};
use portion::Portion;

use super::batching::gains_by_packing;
use super::direct;
use super::product::{Product, SCRATCH_NAME, Shape};
use super::program::program;
use crate::epilogue::Epilogue;
use crate::factor::{Factor, Formats};
use crate::matrix::Matrix;
use crate::runtime::element::Element;
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;
use crate::runtime::scratch::{SCRATCH_BYTES, with_scratch};

/// The size of the patch that one work-item packs.
const PATCH_PANELS: usize = 16;
const PATCH_DEPTH: usize = 64;
/// With no more elements of C than this, panels would be nearly all padding.
const FEW_ELEMENTS: usize = 16;

/// Computes a batch or a small product in one launch, and packs any other product first. A forced
/// `blocking` packs a small product too, because only that uses all of its sizes.
pub(super) fn multiply<T: Factor, C: Element>(
    queue: &Queue,
    product: Product<'_, T, C>,
    blocking: Blocking,
    hardware: &Hardware,
    is_forced: bool,
) -> Result<()> {
    let shape @ Shape { m, n, .. } = product.shape();
    if product.count == 1 && (is_forced || gains_by_packing::<T>(shape, hardware)) {
        multiply_packed(queue, product, blocking, hardware)
    } else if m * n > FEW_ELEMENTS {
        batch::multiply(queue, product, blocking, hardware.compute_units)
    } else {
        direct::multiply(queue, product)
    }
}

/// Computes one product, packing as much of A and B at a time as there is room for.
fn multiply_packed<T: Factor, C: Element>(
    queue: &Queue,
    product: Product<'_, T, C>,
    blocking: Blocking,
    hardware: &Hardware,
) -> Result<()> {
    let shape @ Shape { m, n, k } = product.shape();
    let blocking = if hardware.cuts_loops_short { blocking.with_short_loops() } else { blocking };
    let most = SCRATCH_BYTES.min(hardware.buffer_bytes) / size_of::<T::Sum>();
    let portion = Portion::of(shape, &blocking, product.scratch_limit().min(most));
    // If no portion fits in the scratch memory, k is short enough for any driver's limit on loops.
    let Some(portion) = portion.filter(|_| m * n > FEW_ELEMENTS || hardware.cuts_loops_short)
    else {
        return direct::multiply(queue, product);
    };

    let (context, formats) = (queue.context(), product.formats());
    let kernels = cached(context, (formats, blocking.macros()), |&(formats, macros)| {
        Kernels::build(context, formats, macros)
    })?;
    let Product { alpha, beta, a, b, c, epilogue, .. } = product;
    with_scratch(queue, SCRATCH_NAME, portion.len(), |scratch| {
        let cores = hardware.compute_units;
        let mut packer = Packer { queue, kernels, blocking, portion, cores, scratch };
        for columns in runs(n, portion.columns) {
            for rows in runs(m, portion.rows) {
                for steps in runs(k, portion.depth) {
                    // If one portion covers all of k, B's panels are still packed from the previous
                    // rows.
                    if rows.start == 0 || steps.len() < k {
                        packer.pack(Side::B, b.block(&columns, &steps))?;
                    }
                    packer.pack(Side::A, a.block(&rows, &steps))?;
                    let block = c.within(()).block(&rows, &columns).within(&mut *c.buffer);
                    let epilogue = epilogue.starting_at(rows.start, columns.start);
                    packer.multiply(&steps, k, [alpha, beta], block, epilogue)?;
                }
            }
        }
        Ok(())
    })
}

pub(super) fn runs(count: usize, step: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(step).map(move |start| start..count.min(start + step))
}

/// Runs the kernels on one portion after another.
struct Packer<'a, S> {
    queue: &'a Queue,
    kernels: Kernels,
    blocking: Blocking,
    portion: Portion,
    cores: usize,
    scratch: &'a mut Buffer<S>,
}

enum Side {
    A,
    B,
}

impl<S: Element> Packer<'_, S> {
    fn pack<T: Factor<Sum = S>>(&mut self, side: Side, part: Matrix<&Buffer<T>>) -> Result<()> {
        let (kernel, panel, offset) = match side {
            Side::A => (&self.kernels.pack_a, self.blocking.panel_m, self.portion.a_offset()),
            Side::B => (&self.kernels.pack_b, self.blocking.panel_n(), 0),
        };
        let (count, k, (stride, k_stride)) = (part.rows, part.columns, part.strides());
        assert!(offset + count.next_multiple_of(panel) * k <= self.scratch.len());
        let patches = [count.div_ceil(PATCH_PANELS * panel), k.div_ceil(PATCH_DEPTH)];
        let [start, stride, k_stride, count, k, offset] =
            [part.offset, stride, k_stride, count, k, offset].map(|size| size as u64);
        let panels = &mut *self.scratch;
        let arguments = (Untyped(part.buffer), start, stride, k_stride, count, k, panels, offset);
        // SAFETY: the part lies inside its buffer, the panels have room, and each work-item writes
        // its own patch.
        unsafe { self.queue.launch_builder(kernel, patches).local([1, 1]).run(arguments) }
    }

    /// Multiplies what was last packed, which is these `steps` of `k` for `c`'s rows and columns.
    fn multiply<C: Element>(
        &mut self,
        steps: &Range<usize>,
        k: usize,
        [alpha, beta]: [S; 2],
        c: Matrix<&mut Buffer<C>>,
        epilogue: Epilogue<'_, C>,
    ) -> Result<()> {
        let [height, width] = self.blocking.block_of(c.rows, c.columns, self.cores);
        let blocks = [c.rows.div_ceil(height), c.columns.div_ceil(width)];
        let offsets = [self.portion.carried_offset(), self.portion.a_offset()];
        let mut arguments = ArgList::new();
        arguments.push(&mut *self.scratch);
        for size in offsets.into_iter().chain([c.rows, c.columns, steps.len(), height, width]) {
            arguments.push(size as u64);
        }
        arguments.push(i32::from(steps.start == 0)).push(i32::from(steps.end == k));
        arguments.push(alpha).push(beta);
        arguments.push(Untyped(c.buffer)).push(c.offset as u64).push(c.leading_dimension as u64);
        epilogue.push_bias(&mut arguments);
        let launch = self.queue.launch_builder(&self.kernels.multiply, blocks).local([1, 1]);
        // SAFETY: the kernel reads only what was packed. Each work-item has its own block of `c`,
        // which lies inside its buffer, and of the carried sums, which have room if k is split into
        // portions.
        unsafe { launch.run(&arguments) }
    }
}

#[derive(Clone)]
struct Kernels {
    pack_a: Kernel,
    pack_b: Kernel,
    multiply: Kernel,
}

impl Kernels {
    fn build(context: &Context, formats: Formats, macros: Macros) -> Result<Self> {
        let program = panels_program(context, formats, macros)?
            .define("PATCH_PANELS", PATCH_PANELS)
            .define("PATCH_DEPTH", PATCH_DEPTH)
            .build(include_str!("panels.cl"))?;
        Ok(Self {
            pack_a: program.kernel("pack_a")?,
            pack_b: program.kernel("pack_b")?,
            multiply: program.kernel("multiply")?,
        })
    }
}

/// Starts a program that may include `block.cl`.
fn panels_program(
    context: &Context,
    formats: Formats,
    macros: Macros,
) -> Result<ProgramBuilder<'_>> {
    let builder = program(context, formats)?.header("block.cl", include_str!("block.cl"));
    Ok(macros.into_iter().fold(builder, |builder, (name, value)| builder.define(name, value)))
}
