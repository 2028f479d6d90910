//! The sizes of a launch, and the rules that they must keep.

use std::fmt;

use crate::{Code, Error, ErrorKind, Kernel, KernelLimits};

mod sealed {
    pub trait Size: Copy {
        #[doc(hidden)]
        fn axes(&self) -> &[usize];

        #[doc(hidden)]
        fn from_axes(axes: [usize; 3]) -> Self;
    }
}

/// `size` in three dimensions.
#[inline]
pub(crate) fn padded(size: impl Size, fill: usize) -> [usize; 3] {
    std::array::from_fn(|axis| size.axes().get(axis).copied().unwrap_or(fill))
}

/// A size or a position in one to three dimensions: `n`, `[width, height]` or `[width, height, depth]`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` is not a size",
    note = "a size is a `usize`, or an array of one to three of them"
)]
pub trait Size: sealed::Size {}

impl Size for usize {}

impl sealed::Size for usize {
    #[inline]
    fn axes(&self) -> &[usize] {
        std::slice::from_ref(self)
    }

    fn from_axes(axes: [usize; 3]) -> Self {
        axes[0]
    }
}

macro_rules! array_sizes {
    ($($dimensions:literal)*) => {$(
        impl Size for [usize; $dimensions] {}

        impl sealed::Size for [usize; $dimensions] {
            #[inline]
            fn axes(&self) -> &[usize] {
                self
            }

            fn from_axes(axes: [usize; 3]) -> Self {
                std::array::from_fn(|axis| axes[axis])
            }
        }
    )*};
}
array_sizes!(1 2 3);

/// Sizes padded to three dimensions with values that change nothing.
pub(super) struct Geometry {
    pub dimensions: usize,
    pub global: [usize; 3],
    pub local: Option<[usize; 3]>,
    pub offset: Option<[usize; 3]>,
}

/// A rule that a launch breaks.
pub(super) enum Fault {
    OffsetUnsupported,
    PastLastIndex,
    NotRequiredSize { required: [usize; 3] },
    EmptyGroup,
    GroupTooLarge { limit: usize },
    AxisTooLong { axis: usize },
    Uneven,
}

impl Geometry {
    #[inline]
    pub fn new<S: Size>(global: S, local: Option<S>, offset: Option<S>) -> Self {
        Self {
            dimensions: global.axes().len(),
            global: padded(global, 1),
            local: local.map(|local| padded(local, 1)),
            offset: offset.map(|offset| padded(offset, 0)).filter(|&offset| offset != [0; 3]),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.global.contains(&0)
    }

    /// Fills in the local size that the kernel requires, and checks every rule.
    #[inline]
    pub fn settle(&mut self, limits: &KernelLimits) -> Result<(), Fault> {
        let require = |holds, otherwise| if holds { Ok(()) } else { Err(otherwise) };
        let enforced = &limits.enforced;
        if self.is_empty() {
            return Ok(());
        }
        require(self.offset.is_none() || enforced.allows_offset, Fault::OffsetUnsupported)?;
        let fits = |axis: usize| {
            let end = self.global[axis].checked_add(self.offset.map_or(0, |offset| offset[axis]));
            end.is_some_and(|end| end <= enforced.last_index)
        };
        require((0..3).all(fits) && product(self.global).is_some(), Fault::PastLastIndex)?;

        if let Some(required) = limits.required_local_size {
            let fits_dimensions = required[self.dimensions..].iter().all(|&size| size == 1);
            let local = *self.local.get_or_insert(required);
            require(local == required && fits_dimensions, Fault::NotRequiredSize { required })?;
        }
        let Some(local) = self.local else { return Ok(()) };
        require(!local.contains(&0), Fault::EmptyGroup)?;
        self.oversized_group(enforced.group_size).map_or(Ok(()), Err)?;
        if let Some(axis) = (0..3).find(|&axis| local[axis] > enforced.group_shape[axis]) {
            return Err(Fault::AxisTooLong { axis });
        }
        let even =
            || (0..self.dimensions).all(|axis| self.global[axis].is_multiple_of(local[axis]));
        require(enforced.allows_uneven_groups || even(), Fault::Uneven)
    }

    /// The fault, if a work-group has more than `limit` work-items.
    #[inline]
    pub fn oversized_group(&self, limit: usize) -> Option<Fault> {
        product(self.local?)
            .is_none_or(|items| items > limit)
            .then_some(Fault::GroupTooLarge { limit })
    }

    /// `1024` or `[64, 32]`, as the user wrote it.
    fn show(&self, sizes: [usize; 3]) -> String {
        match &sizes[..self.dimensions] {
            [size] => size.to_string(),
            sizes => format!("{sizes:?}"),
        }
    }
}

#[inline]
fn product([x, y, z]: [usize; 3]) -> Option<usize> {
    x.checked_mul(y)?.checked_mul(z)
}

impl Fault {
    #[cold]
    pub fn into_error(self, kernel: &Kernel, geometry: &Geometry, limits: &KernelLimits) -> Error {
        let local_sizes = geometry.local.unwrap_or([1; 3]);
        let (global, local) = (geometry.show(geometry.global), geometry.show(local_sizes));
        let smaller = "use a smaller local size, or give none".to_owned();
        let mut kind = ErrorKind::Usage;
        let (code, problem, help) = match self {
            Self::OffsetUnsupported => {
                kind = ErrorKind::Unsupported;
                let help = "pass the offset to the kernel as an argument".into();
                (Code::CL_INVALID_GLOBAL_OFFSET, "an offset needs OpenCL 1.1".into(), help)
            }
            Self::PastLastIndex => (
                Code::CL_INVALID_GLOBAL_WORK_SIZE,
                format!("{geometry} is past what the device's `size_t` holds"),
                "check for a subtraction that wrapped, or split the work over several launches"
                    .into(),
            ),
            Self::NotRequiredSize { required } => (
                Code::CL_INVALID_WORK_GROUP_SIZE,
                format!(
                    "the kernel requires local size {required:?}, but the launch has {geometry}"
                ),
                "match its `reqd_work_group_size`, in as many dimensions".into(),
            ),
            Self::EmptyGroup => (
                Code::CL_INVALID_WORK_GROUP_SIZE,
                format!("local size {local} is empty"),
                "use at least 1 in each dimension, or give no local size".into(),
            ),
            Self::GroupTooLarge { limit } => (
                Code::CL_INVALID_WORK_GROUP_SIZE,
                format!("local size {local} is over the limit of {limit} work-items a group"),
                smaller,
            ),
            Self::AxisTooLong { axis } => (
                Code::CL_INVALID_WORK_ITEM_SIZE,
                format!(
                    "local size {local} is over the limit of {} in dimension {axis}",
                    limits.enforced.group_shape[axis]
                ),
                smaller,
            ),
            Self::Uneven => {
                let round_up = |axis: usize| {
                    geometry.global[axis]
                        .div_ceil(local_sizes[axis])
                        .saturating_mul(local_sizes[axis])
                };
                let or_none = if limits.required_local_size.is_some() {
                    ""
                } else {
                    ", or give no local size"
                };
                (
                    Code::CL_INVALID_WORK_GROUP_SIZE,
                    format!("global size {global} is not a multiple of local size {local}"),
                    format!(
                        "round the global size up to {} and guard the kernel with `if (i < n)`{or_none}",
                        geometry.show(std::array::from_fn(round_up))
                    ),
                )
            }
        };
        Error::new(kind, code, super::CALL, format!("launching `{}`: {problem}", kernel.name()))
            .with_help(help)
    }
}

impl fmt::Display for Geometry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "global size {}", self.show(self.global))?;
        if let Some(local) = self.local {
            write!(f, " with local size {}", self.show(local))?;
        }
        self.offset.map_or(Ok(()), |offset| write!(f, " at offset {}", self.show(offset)))
    }
}
