//! What can be passed to a kernel.

mod mismatch;
mod value;

use std::fmt;
use std::marker::PhantomData;

use bytemuck::Pod;
pub(crate) use mismatch::mismatch_error;
pub(crate) use value::{IndirectSvm, Payload, Value};

use crate::ffi::Raw;
use crate::{Buffer, Image, Sampler, Svm};

pub(crate) mod sealed {
    use super::Value;

    pub trait Args {
        #[doc(hidden)]
        fn with_values<R>(&self, then: impl FnOnce(&[Value<'_>]) -> R) -> R;
    }
}

/// One argument of a kernel.
///
/// | Parameter | Argument |
/// |---|---|
/// | `int`, `float`, ... | `i32`, `f32`, ...; an integer of the other signedness if its value fits |
/// | `float4`, ... | [`Float4`](crate::vector::Float4) or `[f32; 4]`, ... |
/// | a struct | a `#[repr(C)]` [`Pod`] of the same size, or [`Bytes`] |
/// | `global T *`, `constant T *` | a [`Buffer<T>`] or [`Svm<T>`] by `&` or `&mut`, an [`SvmPointer`], [`Null`], or [`OrNull`] |
/// | `image2d_t`, ... | an [`Image`] of that kind by `&` or `&mut` |
/// | `sampler_t` | a [`&Sampler`](Sampler) |
/// | `local T *` | [`Local<T>`] |
///
/// A pointer also takes the elements that C programs commonly give it: scalars for vectors of them
/// and the reverse, integers of either signedness, `u16` for `half`, structs whose size fits, and
/// anything for `void *`, `char *` and `uchar *`. The `half` crate's `f16` suits `half`, `short` and
/// `ushort`. Its `bf16` does not suit `half`. [`Untyped`] turns this check off.
///
/// A kernel may write a buffer that is passed by `&`, and is ordered as if it does unless the
/// parameter is `const`. So an in-place kernel can be given `&buffer` twice.
///
/// Implement this trait to pass a type of your own that holds an argument:
///
/// ```
/// use clkit::{Arg, ArgValue, Buffer};
///
/// struct Tensor {
///     shape: Vec<usize>,
///     data: Buffer<f32>,
/// }
///
/// impl Arg for &Tensor {
///     fn arg_value(&self) -> ArgValue<'_> {
///         (&self.data).into()
///     }
/// }
/// ```
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed to a kernel",
    note = "pass a number, a vector or a `Pod` struct by value, a `Buffer`, `Image`, `Svm` or `Sampler` by reference, or a `Local`",
    note = "a `Vec` or slice goes into a buffer first: `context.buffer_from(&data)?`",
    note = "an `Option<&Buffer>` is passed as `OrNull(option)`"
)]
pub trait Arg {
    /// The argument that the kernel gets.
    fn arg_value(&self) -> ArgValue<'_>;
}

/// Any [`Arg`], with its type erased. A launch checks it like the original.
///
/// A reference to a [`Buffer`], an [`Image`], an [`Svm`] or a [`Sampler`] converts to it with
/// `into`. For other arguments, use [`Arg::arg_value`].
#[derive(Clone, Copy)]
pub struct ArgValue<'a>(Value<'a>);

impl fmt::Debug for ArgValue<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Arg for ArgValue<'_> {
    #[inline]
    fn arg_value(&self) -> ArgValue<'_> {
        *self
    }
}

#[diagnostic::do_not_recommend]
impl<T: Pod> Arg for T {
    #[inline]
    fn arg_value(&self) -> ArgValue<'_> {
        ArgValue(Value::typed::<T>(Payload::Bytes(bytemuck::bytes_of(self))))
    }
}

/// Implements `Arg` for both kinds of reference to memory.
macro_rules! by_reference {
    ($memory:ident, |$it:ident, $mutable:ident| $payload:expr) => {
        by_reference!(@one &$memory<T>, false, $it, $mutable, $payload);
        by_reference!(@one &mut $memory<T>, true, $it, $mutable, $payload);

        impl<'a, T: Pod> From<&'a $memory<T>> for ArgValue<'a> {
            #[inline]
            fn from($it: &'a $memory<T>) -> Self {
                let $mutable = false;
                Self(Value::typed::<T>($payload))
            }
        }
    };
    (@one $reference:ty, $is_mutable:literal, $it:ident, $mutable:ident, $payload:expr) => {
        impl<T: Pod> Arg for $reference {
            #[inline]
            fn arg_value(&self) -> ArgValue<'_> {
                let ($it, $mutable) = (self, $is_mutable);
                ArgValue(Value::typed::<T>($payload))
            }
        }
    };
}
by_reference!(Buffer, |buffer, mutable| Payload::Buffer { buffer: &buffer.core, mutable });
by_reference!(Image, |image, mutable| Payload::Image { image: &image.core, mutable });
by_reference!(Svm, |svm, mutable| Payload::Svm {
    memory: &svm.memory,
    address: svm.address(),
    mutable
});

impl Arg for &Sampler {
    fn arg_value(&self) -> ArgValue<'_> {
        (*self).into()
    }
}

impl<'a> From<&'a Sampler> for ArgValue<'a> {
    fn from(sampler: &'a Sampler) -> Self {
        Self(Value { payload: Payload::Sampler(sampler), host_type: None })
    }
}

/// An address for a `global` or `constant` parameter: one inside an [`Svm`], or any of the host's
/// on a device with [system SVM](crate::property::SvmCapabilities::FINE_GRAIN_SYSTEM).
///
/// The caller of the launch must make sure that the address is valid, and pass its `Svm` to
/// [`Launch::uses`](crate::Launch::uses).
#[derive(Clone, Copy, Debug)]
pub struct SvmPointer<T>(pub *mut T);

impl<T: Pod> Arg for SvmPointer<T> {
    fn arg_value(&self) -> ArgValue<'_> {
        ArgValue(Value::typed::<T>(Payload::Pointer(Raw(self.0.cast()))))
    }
}

/// Memory in each work-group's local memory, for a `local T *` parameter.
#[derive(Clone, Copy, Debug)]
pub struct Local<T> {
    len: usize,
    element: PhantomData<T>,
}

impl<T: Pod> Local<T> {
    /// Local memory for `len` elements. The elements are not initialised.
    pub const fn new(len: usize) -> Self {
        Self { len, element: PhantomData }
    }
}

impl<T: Pod> Arg for Local<T> {
    #[inline]
    fn arg_value(&self) -> ArgValue<'_> {
        // OpenCL refuses a size of 0.
        let bytes = self.len.max(1).saturating_mul(size_of::<T>().max(1));
        ArgValue(Value::typed::<T>(Payload::Local { bytes }))
    }
}

/// A null pointer, for a `global` or `constant` parameter.
#[derive(Clone, Copy, Debug)]
pub struct Null;

impl Arg for Null {
    fn arg_value(&self) -> ArgValue<'_> {
        ArgValue(Value::NULL)
    }
}

/// An optional argument, such as `OrNull(bias.as_ref())` for an `Option<Buffer<f32>>`. `None` is a
/// [null pointer](Null).
// `Option` itself cannot be an `Arg`, because `bytemuck` may make any `Option` a `Pod`.
#[derive(Clone, Copy, Debug)]
pub struct OrNull<A>(pub Option<A>);

impl<A: Arg> Arg for OrNull<A> {
    #[inline]
    fn arg_value(&self) -> ArgValue<'_> {
        self.0.as_ref().map_or(ArgValue(Value::NULL), Arg::arg_value)
    }
}

/// A value given as raw bytes, in the device's layout. Only its size is checked.
#[derive(Clone, Copy, Debug)]
pub struct Bytes<'a>(pub &'a [u8]);

impl Arg for Bytes<'_> {
    fn arg_value(&self) -> ArgValue<'_> {
        ArgValue(Value { payload: Payload::Bytes(self.0), host_type: None })
    }
}

/// An argument whose type is reinterpreted on purpose, such as `Untyped(&words)` for `float *`.
///
/// Every other check still holds: a buffer must go to a pointer, and a value must have the right size.
#[derive(Clone, Copy, Debug)]
pub struct Untyped<A>(pub A);

impl<A: Arg> Arg for Untyped<A> {
    #[inline]
    fn arg_value(&self) -> ArgValue<'_> {
        ArgValue(Value { host_type: None, ..self.0.arg_value().0 })
    }
}

/// All the arguments of a kernel: a tuple of up to 24 [`Arg`]s, or an [`&ArgList`](ArgList).
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a list of kernel arguments",
    note = "pass a tuple such as `(&a, &mut b, n)`; a single argument is written `(&mut a,)`"
)]
pub trait Args: sealed::Args {}

macro_rules! tuples {
    () => { tuples!(@one); };
    ($first:ident $($rest:ident)*) => {
        tuples!(@one $first $($rest)*);
        tuples!($($rest)*);
    };
    (@one $($arg:ident)*) => {
        impl<$($arg: Arg),*> Args for ($($arg,)*) {}

        impl<$($arg: Arg),*> sealed::Args for ($($arg,)*) {
            #[inline]
            #[allow(non_snake_case, reason = "each field is named after its type")]
            fn with_values<Output>(&self, then: impl FnOnce(&[Value<'_>]) -> Output) -> Output {
                let ($($arg,)*) = self;
                then(&[$($arg.arg_value().0),*])
            }
        }
    };
}
tuples!(A B C D E F G H I J K L M N O P Q R S T U V W X);

/// A list of arguments that is built at run time. It is checked like a tuple.
#[derive(Default)]
pub struct ArgList<'a>(Vec<Box<dyn Arg + 'a>>);

impl<'a> ArgList<'a> {
    /// An empty list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds the next argument.
    pub fn push(&mut self, argument: impl Arg + 'a) -> &mut Self {
        self.0.push(Box::new(argument));
        self
    }
}

impl Args for &ArgList<'_> {}

impl sealed::Args for &ArgList<'_> {
    fn with_values<R>(&self, then: impl FnOnce(&[Value<'_>]) -> R) -> R {
        then(&self.0.iter().map(|argument| argument.arg_value().0).collect::<Vec<_>>())
    }
}

impl fmt::Debug for ArgList<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.0.iter().map(|argument| argument.arg_value().0)).finish()
    }
}
