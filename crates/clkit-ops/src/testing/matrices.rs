//! Matrices with gaps around them, and bounds for the errors of their products.

use clkit::{Buffer, Context, Result};
use half::bf16;

use crate::Matrix;
use crate::runtime::element::Format;

/// The value in the gaps of an output, which must not be overwritten.
pub(crate) const UNTOUCHED: f64 = -777.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub is_row_major: bool,
    /// Lines start at multiples of 8 elements, or else at odd places.
    pub is_aligned: bool,
}

impl Layout {
    /// An unfilled matrix with gaps around it, and how many elements it takes with them.
    pub(crate) fn matrix(self, rows: usize, columns: usize) -> (Matrix<()>, usize) {
        let dense = match self.is_row_major {
            true => Matrix::row_major((), rows, columns),
            false => Matrix::column_major((), rows, columns),
        };
        let (lines, length) = dense.lines();
        let (offset, stride) =
            if self.is_aligned { (8, length.next_multiple_of(8)) } else { (3, (length + 1) | 1) };
        let len = offset + lines.saturating_sub(1) * stride + length;
        (dense.offset(offset).leading_dimension(stride), len)
    }
}

impl Matrix<()> {
    pub(crate) fn elements(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        let columns = self.columns;
        (0..self.rows).flat_map(move |row| (0..columns).map(move |column| (row, column)))
    }
}

pub(crate) fn epsilon(format: Format) -> f64 {
    match format {
        Format::F64 => f64::EPSILON,
        Format::F32 => f32::EPSILON.into(),
        Format::F16 => 0.5f64.powi(11),
        Format::Bf16 => 0.5f64.powi(8),
    }
}

/// Zeros that cost a CPU device neither time nor memory until they are used.
pub(crate) fn lazy_zeros(context: &Context, len: usize) -> Result<Buffer<bf16>> {
    const PAGE: usize = 4096;
    struct Pages(Vec<u16>);

    impl AsMut<[bf16]> for Pages {
        fn as_mut(&mut self) -> &mut [bf16] {
            let start = self.0.as_ptr().align_offset(PAGE);
            clkit::bytemuck::cast_slice_mut(&mut self.0[start..])
        }
    }
    context.buffer_builder().wrap(Pages(vec![0; len + PAGE]))
}
