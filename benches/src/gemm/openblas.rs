//! OpenBLAS as a contender, in `f32` and `f64`.

use std::ffi::{CStr, c_char};
use std::time::Duration;

use crate::Outcome;
use crate::contest::{Boxed, Contender};
use crate::element::Element;
use crate::library::{Library, ROW_MAJOR, cblas_transpose};
use crate::problem::Problem;

/// Its idle threads spin for up to 2^28 cycles, on the cores that the next contender needs.
const SPIN: Duration = Duration::from_millis(200);

type Gemm<T, Scalar> = unsafe extern "C" fn(
    layout: i32,
    transpose_a: i32,
    transpose_b: i32,
    m: i32,
    n: i32,
    k: i32,
    alpha: Scalar,
    a: *const T,
    lda: i32,
    b: *const T,
    ldb: i32,
    beta: Scalar,
    c: *mut T,
    ldc: i32,
);

pub struct Openblas(Library);

impl Openblas {
    pub fn open(threads: u32) -> Outcome<Self> {
        let library = Library::open("libopenblas.so.0")?;
        // SAFETY: the types are those of `cblas.h`, and the text is in a static buffer.
        let build = unsafe {
            library.function::<extern "C" fn(i32)>("openblas_set_num_threads")?(threads as i32);
            let config: extern "C" fn() -> *const c_char =
                library.function("openblas_get_config")?;
            CStr::from_ptr(config())
        };
        // This names its kernels, which are slow ones on a processor that it does not know.
        println!("{}, {threads} threads", build.to_string_lossy());
        Ok(Self(library))
    }

    pub fn contender<'a, T: Element>(&self, problem: &'a Problem<T>) -> Outcome<Boxed<'a, T>> {
        assert_eq!(size_of::<T>(), size_of::<T::Sum>(), "only f32 and f64 are supported");
        let name = if T::is_double() { "cblas_dgemm" } else { "cblas_sgemm" };
        // SAFETY: the type is that of `cblas.h`.
        let gemm = unsafe { self.0.function(name) }?;
        Ok(Box::new(Product { gemm, problem, c: vec![T::POISON; problem.case.m * problem.case.n] }))
    }
}

struct Product<'a, T: Element> {
    gemm: Gemm<T, T::Sum>,
    problem: &'a Problem<T>,
    c: Vec<T>,
}

impl<T: Element> Contender<T> for Product<'_, T> {
    fn multiply(&mut self, calls: usize) -> Outcome<()> {
        let Problem { case, a, b, .. } = self.problem;
        let [m, n, k] = [case.m, case.n, case.k].map(|size| size as i32);
        let [lda, ldb] = case.leading_dimensions().map(|size| size as i32);
        let [op_a, op_b] = case.transposed.map(cblas_transpose);
        let (gemm, a, b, c) = (self.gemm, a.as_ptr(), b.as_ptr(), self.c.as_mut_ptr());
        for _ in 0..calls {
            // SAFETY: the vectors have the case's sizes.
            unsafe {
                gemm(ROW_MAJOR, op_a, op_b, m, n, k, T::ALPHA, a, lda, b, ldb, T::BETA, c, n)
            };
        }
        Ok(())
    }

    fn poison(&mut self) -> Outcome<()> {
        self.c.fill(T::POISON);
        Ok(())
    }

    fn read(&self, c: &mut [T]) -> Outcome<()> {
        c.copy_from_slice(&self.c);
        Ok(())
    }

    fn end_turn(&mut self) {
        std::thread::sleep(SPIN);
    }
}
