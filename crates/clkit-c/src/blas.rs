//! Products of matrices and vectors, and the transpose.

use clkit::Result;
use clkit_ops::{Activation, Batch, Factor, FusedGemm, Gemm, gemm, gemm_batched, gemv, transpose};

use super::call::Call;
use super::operands::{OwnedMatrix, OwnedVector, Shape};
use super::status::invalid;
use super::types::*;

constants! {
    /// Whether a bias has m elements, one for each row of C, or n, one for each column.
    type clkit_bias_kind {
        CLKIT_NO_BIAS = 0,
        CLKIT_BIAS_PER_ROW = 1,
        CLKIT_BIAS_PER_COLUMN = 2,
    }

    /// The function that a fused product applies last. NaN stays NaN.
    /// CLKIT_GELU is x * (1 + erf(x / sqrt(2))) / 2, and not the approximation with tanh.
    type clkit_activation {
        CLKIT_NO_ACTIVATION = 0,
        CLKIT_RELU = 1,
        CLKIT_GELU = 2,
    }
}

macro_rules! products {
    ($(
        $gemm:ident, $batched:ident, $fused:ident, $batched_fused:ident, $gemv:ident:
        $T:ty => $C:ty, by $S:ty, $types:literal;
    )*) => {
        operations! {
            $(
                /// C = alpha * op(A) * op(B) + beta * C, where op(A) is m x k and op(B) is k x n.
                #[doc = $types]
                fn $gemm(
                    call, layout: clkit_layout, a_transpose: clkit_transpose,
                    b_transpose: clkit_transpose, m: usize, n: usize, k: usize, alpha: $S,
                    a: cl_mem, a_offset: usize, lda: usize, b: cl_mem, b_offset: usize, ldb: usize,
                    beta: $S, c: cl_mem, c_offset: usize, ldc: usize,
                ) {
                    let shapes = shapes(layout, a_transpose, b_transpose, [m, n, k])?;
                    let places = [(a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc)];
                    let (a, b, mut c) = matrices::<$T, $C>(call, shapes, places)?;
                    gemm(call.queue, alpha, a.input(), b.input(), beta, c.output()).map(drop)
                }

                #[doc = concat!("Like ", stringify!($gemm), ", for `count` products.")]
                /// A stride is the distance from one matrix to the next. For A and B it may be 0.
                fn $batched(
                    call, layout: clkit_layout, a_transpose: clkit_transpose,
                    b_transpose: clkit_transpose, m: usize, n: usize, k: usize, alpha: $S,
                    a: cl_mem, a_offset: usize, lda: usize, a_stride: usize,
                    b: cl_mem, b_offset: usize, ldb: usize, b_stride: usize, beta: $S,
                    c: cl_mem, c_offset: usize, ldc: usize, c_stride: usize, count: usize,
                ) {
                    // With no products, each buffer may be null.
                    let sizes = if count == 0 { [0; 3] } else { [m, n, k] };
                    let shapes = shapes(layout, a_transpose, b_transpose, sizes)?;
                    let places = [(a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc)];
                    let (a, b, mut c) = matrices::<$T, $C>(call, shapes, places)?;
                    let a = Batch::new(a.input(), count).stride(a_stride);
                    let b = Batch::new(b.input(), count).stride(b_stride);
                    let c = Batch::new(c.output(), count).stride(c_stride);
                    gemm_batched(call.queue, alpha, a, b, beta, c).map(drop)
                }

                /// C = activation(alpha * op(A) * op(B) + beta * C + bias), rounded once.
                #[doc = concat!("The types are those of ", stringify!($gemm), ", and the bias has that of C.")]
                /// `incbias` may be 0. With CLKIT_NO_BIAS, `bias` is not used.
                fn $fused(
                    call, layout: clkit_layout, a_transpose: clkit_transpose,
                    b_transpose: clkit_transpose, m: usize, n: usize, k: usize, alpha: $S,
                    a: cl_mem, a_offset: usize, lda: usize, b: cl_mem, b_offset: usize, ldb: usize,
                    beta: $S, c: cl_mem, c_offset: usize, ldc: usize, bias_kind: clkit_bias_kind,
                    bias: cl_mem, bias_offset: usize, incbias: isize, activation: clkit_activation,
                ) {
                    let shapes = shapes(layout, a_transpose, b_transpose, [m, n, k])?;
                    let places = [(a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc)];
                    let (a, b, mut c) = matrices::<$T, $C>(call, shapes, places)?;
                    let bias = Bias::new(call, bias_kind, [m, n, k], (bias, bias_offset, incbias))?;
                    let fused = bias.fused_with(activation)?;
                    fused.run(call.queue, alpha, a.input(), b.input(), beta, c.output()).map(drop)
                }

                #[doc = concat!("Like ", stringify!($fused), ", for `count` products with one bias.")]
                fn $batched_fused(
                    call, layout: clkit_layout, a_transpose: clkit_transpose,
                    b_transpose: clkit_transpose, m: usize, n: usize, k: usize, alpha: $S,
                    a: cl_mem, a_offset: usize, lda: usize, a_stride: usize,
                    b: cl_mem, b_offset: usize, ldb: usize, b_stride: usize, beta: $S,
                    c: cl_mem, c_offset: usize, ldc: usize, c_stride: usize, count: usize,
                    bias_kind: clkit_bias_kind, bias: cl_mem, bias_offset: usize, incbias: isize,
                    activation: clkit_activation,
                ) {
                    let sizes = if count == 0 { [0; 3] } else { [m, n, k] };
                    let shapes = shapes(layout, a_transpose, b_transpose, sizes)?;
                    let places = [(a, a_offset, lda), (b, b_offset, ldb), (c, c_offset, ldc)];
                    let (a, b, mut c) = matrices::<$T, $C>(call, shapes, places)?;
                    let bias = Bias::new(call, bias_kind, sizes, (bias, bias_offset, incbias))?;
                    let a = Batch::new(a.input(), count).stride(a_stride);
                    let b = Batch::new(b.input(), count).stride(b_stride);
                    let c = Batch::new(c.output(), count).stride(c_stride);
                    let fused = bias.fused_with(activation)?;
                    fused.run_batched(call.queue, alpha, a, b, beta, c).map(drop)
                }

                /// y = alpha * op(A) * x + beta * y, where A is m x n.
                /// If m or n is 0, y does not change.
                #[doc = concat!("A, x and y have the types of ", stringify!($gemm), ".")]
                fn $gemv(
                    call, layout: clkit_layout, a_transpose: clkit_transpose, m: usize, n: usize,
                    alpha: $S, a: cl_mem, a_offset: usize, lda: usize,
                    x: cl_mem, x_offset: usize, incx: isize, beta: $S,
                    y: cl_mem, y_offset: usize, incy: isize,
                ) {
                    if incx == 0 || incy == 0 {
                        let message = format!("`incx` is {incx}, and `incy` is {incy}");
                        return Err(invalid(message, "as in BLAS, neither may be 0"));
                    }
                    let is_transposed = is_transposed("a_transpose", a_transpose)?;
                    let (rows, columns) = if is_transposed { (n, m) } else { (m, n) };
                    let shape = Shape::new(layout, rows, columns)?.stored(is_transposed);
                    let a = call.matrix::<$T>("a", shape, (a, a_offset, lda))?;
                    let x = call.vector::<$T>("x", columns, (x, x_offset, incx))?;
                    let y = call.vector::<$C>("y", rows, (y, y_offset, incy))?;
                    gemv(call.queue, alpha, a.input(), &x, beta, &y)
                }
            )*

            /// B = the transpose of A, where A is m x n. They must not share elements.
            fn clkit_transpose_matrix(
                call, layout: clkit_layout, element_type: clkit_type, m: usize, n: usize,
                a: cl_mem, a_offset: usize, lda: usize, b: cl_mem, b_offset: usize, ldb: usize,
            ) {
                with_type!(element_type as T in bits => {
                    let a = call.matrix::<T>("a", Shape::new(layout, m, n)?, (a, a_offset, lda))?;
                    let mut b = call.matrix("b", Shape::new(layout, n, m)?, (b, b_offset, ldb))?;
                    transpose(call.queue, a.input(), b.output())
                })
            }
        }
    };
}

products! {
    clkit_sgemm, clkit_sgemm_batched, clkit_sgemm_fused, clkit_sgemm_batched_fused, clkit_sgemv:
        f32 => f32, by f32, "A, B and C hold floats.";
    clkit_dgemm, clkit_dgemm_batched, clkit_dgemm_fused, clkit_dgemm_batched_fused, clkit_dgemv:
        f64 => f64, by f64, "A, B and C hold doubles.";
    clkit_hgemm, clkit_hgemm_batched, clkit_hgemm_fused, clkit_hgemm_batched_fused, clkit_hgemv:
        f16 => f16, by f32,
        "A, B and C hold halves. The sums are made in float, so no extension is needed.";
    clkit_bgemm, clkit_bgemm_batched, clkit_bgemm_fused, clkit_bgemm_batched_fused, clkit_bgemv:
        bf16 => bf16, by f32, "A, B and C hold bfloat16 values. The sums are made in float.";
    clkit_shgemm, clkit_shgemm_batched, clkit_shgemm_fused, clkit_shgemm_batched_fused, clkit_shgemv:
        f16 => f32, by f32, "A and B hold halves, and C holds floats.";
    clkit_sbgemm, clkit_sbgemm_batched, clkit_sbgemm_fused, clkit_sbgemm_batched_fused, clkit_sbgemv:
        bf16 => f32, by f32, "A and B hold bfloat16 values, and C holds floats.";
}

enum Bias<C> {
    None,
    PerRow(OwnedVector<C>),
    PerColumn(OwnedVector<C>),
}

impl<C: Factor> Bias<C> {
    fn new(
        call: &Call<'_>,
        kind: clkit_bias_kind,
        [m, n, _]: [usize; 3],
        vector: (cl_mem, usize, isize),
    ) -> Result<Self> {
        match kind {
            CLKIT_NO_BIAS => Ok(Self::None),
            CLKIT_BIAS_PER_ROW => call.vector("bias", m, vector).map(Self::PerRow),
            CLKIT_BIAS_PER_COLUMN => call.vector("bias", n, vector).map(Self::PerColumn),
            _ => Err(invalid(
                format!("`bias_kind` is {kind}"),
                "use CLKIT_NO_BIAS, CLKIT_BIAS_PER_ROW or CLKIT_BIAS_PER_COLUMN",
            )),
        }
    }

    fn fused_with(&self, activation: clkit_activation) -> Result<FusedGemm<'_, C>> {
        let fused = Gemm::new().fused().activation(match activation {
            CLKIT_NO_ACTIVATION => Activation::Identity,
            CLKIT_RELU => Activation::Relu,
            CLKIT_GELU => Activation::Gelu,
            _ => {
                let help = "use CLKIT_NO_ACTIVATION, CLKIT_RELU or CLKIT_GELU";
                return Err(invalid(format!("`activation` is {activation}"), help));
            }
        });
        Ok(match self {
            Self::None => fused,
            Self::PerRow(bias) => fused.bias_per_row(bias),
            Self::PerColumn(bias) => fused.bias_per_column(bias),
        })
    }
}

/// A, B and C. Each place is a buffer, an offset and a leading dimension.
fn matrices<T: Factor, C: Factor>(
    call: &Call<'_>,
    shapes: [Shape; 3],
    [a, b, c]: [(cl_mem, usize, usize); 3],
) -> Result<(OwnedMatrix<T>, OwnedMatrix<T>, OwnedMatrix<C>)> {
    Ok((
        call.matrix("a", shapes[0], a)?,
        call.matrix("b", shapes[1], b)?,
        call.matrix("c", shapes[2], c)?,
    ))
}

/// The shapes of op(A), op(B) and C.
fn shapes(
    layout: clkit_layout,
    a_transpose: clkit_transpose,
    b_transpose: clkit_transpose,
    [m, n, k]: [usize; 3],
) -> Result<[Shape; 3]> {
    Ok([
        Shape::new(layout, m, k)?.stored(is_transposed("a_transpose", a_transpose)?),
        Shape::new(layout, k, n)?.stored(is_transposed("b_transpose", b_transpose)?),
        Shape::new(layout, m, n)?,
    ])
}

fn is_transposed(name: &str, given: clkit_transpose) -> Result<bool> {
    match given {
        CLKIT_NO_TRANS => Ok(false),
        CLKIT_TRANS | CLKIT_CONJ_TRANS => Ok(true),
        _ => Err(invalid(format!("`{name}` is {given}"), "use CLKIT_NO_TRANS or CLKIT_TRANS")),
    }
}
