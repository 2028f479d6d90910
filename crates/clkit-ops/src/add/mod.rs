//! Element-wise addition.

use clkit::{Buffer, Kernel, Queue, Result, Scalar};

use crate::number::Number;
use crate::runtime::kernels::cached;
use crate::runtime::launch::{GROUP_SIZE, VECTOR_BYTES, group_size};
use crate::runtime::operands::Call;
use crate::runtime::program::program;
use crate::vector::Vector;

/// Sets `sum[i]` to `a[i] + b[i]` for every element. Integers wrap on overflow.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// let queue = context.queue()?;
/// let (a, b) = (context.buffer_from(&[1.0f32, 2.0])?, context.buffer_from(&[10.0, 20.0])?);
/// let mut sum = context.buffer(2)?;
/// clkit_ops::add(&queue, &a, &b, &mut sum)?;
/// assert_eq!(queue.read(&sum)?, [11.0, 22.0]);
/// # Ok::<(), clkit::Error>(())
/// ```
///
/// # Errors
/// If the lengths differ, an input is write-only, `sum` is read-only or overlaps an input, or `T`
/// is `f64` and one of the context's devices lacks it.
pub fn add<T: Number>(
    queue: &Queue,
    a: &Buffer<T>,
    b: &Buffer<T>,
    sum: &mut Buffer<T>,
) -> Result<()> {
    let call = Call::new("clkit_ops::add", queue);
    let len = sum.len();
    call.require_same_len(&[("a", a.len()), ("b", b.len()), ("sum", len)])?;
    let inputs = [call.input("a", Vector::from(a))?, call.input("b", Vector::from(b))?];
    call.require_apart(&call.output("sum", Vector::from(&*sum))?, &inputs)?;

    let kernel = cached(queue.context(), Add(T::COMPUTED_AS), |add| add.build(call))?;
    let group = group_size(queue, &kernel, GROUP_SIZE)?;
    let work_items = len.div_ceil(VECTOR_BYTES / size_of::<T>()).next_multiple_of(group);
    // SAFETY: the kernel reads `a` and `b` and writes `sum`, each of `len` elements of its own type,
    // and each element belongs to one work-item.
    unsafe { queue.launch_builder(&kernel, work_items).local(group).run((a, b, sum, len as u64)) }
}

/// Names the kernel for one element type.
#[derive(PartialEq, Eq, Hash)]
struct Add(Scalar);

impl Add {
    fn build(&self, call: Call<'_>) -> Result<Kernel> {
        program(call, &[("SCALAR", self.0)])?
            .define("WIDTH", VECTOR_BYTES / self.0.size())
            .build(include_str!("add.cl"))?
            .kernel("add")
    }
}
