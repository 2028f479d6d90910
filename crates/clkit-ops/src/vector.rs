//! A buffer seen as a vector.

use std::fmt;

use clkit::Buffer;

/// Where a vector lies in a buffer: element `i` is at index `offset + i * stride`. It serves for
/// inputs and for outputs. An operation checks that the vector fits in its buffer.
///
/// A `&Buffer<T>` or a `&mut Buffer<T>` converts to the vector of all its elements.
///
/// ```
/// # let context = clkit::Context::new(&clkit::Device::best()?)?;
/// use clkit_ops::Vector;
///
/// let buffer = context.buffer::<f32>(100)?;
/// let last_ten = Vector::new(&buffer, 10).offset(90);
/// let odd_elements = Vector::new(&buffer, 50).offset(1).stride(2);
/// let backwards = Vector::new(&buffer, 100).offset(99).stride(-1);
/// # Ok::<(), clkit::Error>(())
/// ```
#[must_use]
pub struct Vector<'a, T> {
    pub(crate) buffer: &'a Buffer<T>,
    pub(crate) len: usize,
    pub(crate) offset: usize,
    pub(crate) stride: isize,
}

impl<'a, T> Vector<'a, T> {
    /// The first `len` elements of `buffer`.
    pub fn new(buffer: &'a Buffer<T>, len: usize) -> Self {
        Self { buffer, len, offset: 0, stride: 1 }
    }

    /// Sets the index of element 0 in the buffer. The default is 0. With a negative stride, the
    /// other elements lie before it.
    pub fn offset(self, offset: usize) -> Self {
        Self { offset, ..self }
    }

    /// Sets the distance from each element to the next. The default is 1. It may be negative. In
    /// an input it may also be 0, which repeats one element.
    pub fn stride(self, stride: isize) -> Self {
        Self { stride, ..self }
    }

    /// The buffer that holds the elements.
    pub fn buffer(&self) -> &'a Buffer<T> {
        self.buffer
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether the vector has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// The index of element 0 in the buffer, as set by [`offset`](Self::offset).
    pub fn start(&self) -> usize {
        self.offset
    }

    /// The distance from each element to the next, as set by [`stride`](Self::stride).
    pub fn step(&self) -> isize {
        self.stride
    }

    /// Whether each element directly follows the one before it.
    pub fn is_contiguous(&self) -> bool {
        self.stride == 1 || self.len <= 1
    }
}

impl<'a, T> From<&'a Buffer<T>> for Vector<'a, T> {
    fn from(buffer: &'a Buffer<T>) -> Self {
        Self::new(buffer, buffer.len())
    }
}

impl<'a, T> From<&'a mut Buffer<T>> for Vector<'a, T> {
    fn from(buffer: &'a mut Buffer<T>) -> Self {
        Self::from(&*buffer)
    }
}

// These three are not derived, because a derive would ask the same of `T`.
impl<T> Copy for Vector<'_, T> {}

impl<T> Clone for Vector<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> fmt::Debug for Vector<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Vector")
            .field("buffer", self.buffer)
            .field("len", &self.len)
            .field("offset", &self.offset)
            .field("stride", &self.stride)
            .finish()
    }
}
