//! Builds `units.cl` for the types and layouts of one product.

use clkit::{Context, Kernel, Result};

use super::unit::Unit;
use crate::factor::{Factor, Formats};
use crate::gemm::grid::Grid;
use crate::gemm::product::Product;
use crate::gemm::program::program;
use crate::runtime::element::Element;

/// What a unit's kernel is compiled for. The pairs are for A and B.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Variant {
    pub formats: Formats,
    pub is_along_k: [bool; 2],
    is_aligned: [bool; 2],
    is_c_aligned: bool,
    is_batch: bool,
}

impl Variant {
    pub(super) fn new<T: Factor, C: Element>(product: &Product<'_, T, C>, grid: &Grid) -> Self {
        let [is_a_aligned, is_b_aligned, _] = product.alignments(16 / size_of::<T>());
        Self {
            formats: grid.formats(product),
            is_along_k: [product.a.is_row_major, product.b.is_row_major],
            is_aligned: [is_a_aligned, is_b_aligned],
            is_c_aligned: grid.can_store(product, 4),
            is_batch: product.count > 1,
        }
    }

    pub(super) fn build(&self, context: &Context, unit: &Unit) -> Result<Kernel> {
        let sizes = &unit.sizes;
        let builder = program(context, self.formats)?
            .header("slab.cl", include_str!("slab.cl"))
            .header("split.cl", include_str!("split.cl"))
            .header("store.cl", include_str!("store.cl"))
            .header("plain.cl", include_str!("plain.cl"))
            .header("operand.cl", include_str!("operand.cl"))
            .define("ITEMS", sizes.items)
            .define("TILE_M", sizes.tile_m)
            .define("TILE_N", sizes.tile_n)
            .define("TILE_K", sizes.tile_k)
            .define("STAGES", sizes.stages)
            .define("LAYERS", sizes.layers)
            .define("A_ALONG_K", u8::from(self.is_along_k[0]))
            .define("B_ALONG_K", u8::from(self.is_along_k[1]))
            .define("A_ALIGNED", u8::from(self.is_aligned[0]))
            .define("B_ALIGNED", u8::from(self.is_aligned[1]))
            .define("C_ALIGNED", u8::from(self.is_c_aligned))
            .define("IS_BATCH", u8::from(self.is_batch));
        (unit.build)(builder, sizes)?.kernel("multiply")
    }
}
