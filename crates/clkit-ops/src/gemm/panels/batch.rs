//! One small product on a CPU, or a batch of them.

use clkit::{ArgList, Queue, Result};

use super::{Blocking, panels_program};
use crate::factor::Factor;
use crate::gemm::product::{Product, Shape};
use crate::runtime::element::Element;
use crate::runtime::kernels::cached;

/// The most blocks of C that share one packed panel of B.
const BLOCKS: usize = 16;
/// How much of k is packed at once.
const DEPTH: usize = 128;

/// Computes all the products in one launch.
pub(super) fn multiply<T: Factor, C: Element>(
    queue: &Queue,
    product: Product<'_, T, C>,
    blocking: Blocking,
    cores: usize,
) -> Result<()> {
    let (context, formats) = (queue.context(), product.formats());
    let kernel = cached(context, (formats, blocking.macros()), |&(formats, macros)| {
        let builder = panels_program(context, formats, macros)?;
        let builder = builder.define("BLOCKS", BLOCKS).define("DEPTH", DEPTH);
        builder.build(include_str!("batch.cl"))?.kernel("multiply")
    })?;
    let Shape { m, n, k } = product.shape();
    // The rows are cut into equal parts, and into enough of them to give each core some work.
    let panels = n.div_ceil(blocking.panel_n());
    let parts = m.div_ceil(BLOCKS * blocking.panel_m).max(cores.div_ceil(panels * product.count));
    let height = m.div_ceil(parts).next_multiple_of(blocking.panel_m);
    let size = [panels, m.div_ceil(height), product.count];
    let mut arguments = ArgList::new();
    arguments.push(m as u64).push(n as u64).push(k as u64).push(height as u64);
    arguments.push(product.alpha).push(product.beta);
    product.push_strided_matrices(&mut arguments);
    // SAFETY: a product's matrices lie inside their buffers, the kernel stays inside the matrices,
    // and each element of C belongs to one work-item. `height` is at most `BLOCKS` blocks.
    unsafe { queue.launch_builder(&kernel, size).local([1, 1, 1]).run(&arguments) }
}
