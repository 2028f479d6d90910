//! Tests `gemm`'s kernels on real drivers, also on devices that would normally use another kernel.

mod batches;
mod case;
mod choices;
mod compilers;
mod fused;
mod portable;
mod stored;
mod support;
mod tensor_cores;
mod units;
