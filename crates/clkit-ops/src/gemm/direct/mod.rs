//! Simple kernels with no tiles. They run on any device.

use clkit::{ArgList, Buffer, Kernel, Queue, Result, Untyped};

use super::product::{Product, Shape};
use super::program::program;
use crate::factor::{Factor, Formats};
use crate::runtime::element::Element;
use crate::runtime::hardware::Hardware;
use crate::runtime::kernels::cached;

const GROUP_SIZE: usize = 64;
/// The size of a work-group that adds slices, if the device allows it.
const MOST_ITEMS: usize = 256;
/// With more slices than this, C is small. It would leave most of the device idle, so several
/// work-items share each element.
const FEW_SLICES: usize = 32;
const SHARERS: usize = 16;

#[derive(Clone)]
struct Kernels {
    multiply: Kernel,
    add_slices: Kernel,
}

fn kernels(queue: &Queue, formats: Formats) -> Result<Kernels> {
    cached(queue.context(), formats, |_| {
        let program = program(queue.context(), formats)?
            .define("MOST_ITEMS", MOST_ITEMS)
            .build(include_str!("direct.cl"))?;
        let (multiply, add_slices) = (program.kernel("multiply")?, program.kernel("add_slices")?);
        Ok(Kernels { multiply, add_slices })
    })
}

/// Computes the product with no tiling. With `alpha` = 0 it reads neither A nor B.
pub(super) fn multiply<T: Factor, C: Element>(
    queue: &Queue,
    product: Product<'_, T, C>,
) -> Result<()> {
    let Kernels { multiply, .. } = kernels(queue, product.formats())?;
    let Shape { m, n, k } = product.shape();
    let Product { alpha, beta, count, .. } = product;
    // An empty sum stays 0 even if `alpha` is infinite.
    let (alpha, k) = match k == 0 || alpha.widened() == 0.0 {
        true => (T::Sum::nearest_to(0.0), 0),
        false => (alpha, k),
    };
    let mut arguments = ArgList::new();
    arguments.push((count * m * n) as u64).push(m as u64).push(n as u64).push(k as u64);
    arguments.push(alpha).push(beta);
    product.push_strided_matrices(&mut arguments);
    let group = GROUP_SIZE.min(multiply.limits(queue.device())?.max_work_group_size).max(1);
    let launch = queue.launch_builder(&multiply, (count * m * n).next_multiple_of(group));
    // SAFETY: a product's matrices lie inside their buffers, the kernel stays inside the matrices,
    // and each element of C belongs to one work-item.
    unsafe { launch.local(group).run(&arguments) }
}

/// Finishes the product from the `slices` matrices of partial sums in `partial`.
pub(super) fn add_slices<T: Factor, C: Element>(
    queue: &Queue,
    product: Product<'_, T, C>,
    partial: &Buffer<T::Sum>,
    slices: usize,
) -> Result<()> {
    let Kernels { add_slices, .. } = kernels(queue, product.formats())?;
    let Shape { m, n, .. } = product.shape();
    assert!(partial.len() >= slices * m * n && m * n < 1 << 31);
    let Product { alpha, beta, c, epilogue, .. } = product;
    let mut arguments = ArgList::new();
    arguments.push((m * n) as u32).push(n as u32).push(alpha).push(beta);
    arguments.push(partial).push(slices as u32);
    arguments.push(Untyped(c.buffer)).push(c.offset as u64).push(c.leading_dimension as u64);
    epilogue.push_bias(&mut arguments);

    let allowed = add_slices.limits(queue.device())?.max_work_group_size;
    let items = MOST_ITEMS.min(allowed).min(Hardware::of_queue(queue)?.group_size).max(1);
    let sharers = if slices > FEW_SLICES && items == MOST_ITEMS { SHARERS } else { 1 };
    let width = items / sharers;
    let launch = queue.launch_builder(&add_slices, [(m * n).next_multiple_of(width), sharers]);
    // SAFETY: C and the bias lie inside their buffers, `partial` holds every slice, and one
    // work-item writes each element of C.
    unsafe { launch.local([width, sharers]).run(&arguments) }
}
