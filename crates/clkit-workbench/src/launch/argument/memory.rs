//! A buffer or an image on the device, which can be read back, restored and saved.

use std::path::Path;
use std::rc::Rc;

use clkit::{Image, Queue};
use clkit_data::{Element, Values};
use clkit_host::output::Failure;

use super::device_image::DeviceImage;
use super::error::ValueError;
use super::guarded_buffer::{GuardedBuffer, Overrun};
use super::host_image::{HostImage, Pixel};

/// Memory on the device. `input` is a copy of what it holds before a launch.
pub(crate) enum Memory {
    Buffer {
        buffer: Rc<GuardedBuffer>,
        input: Values,
        element: Element,
        is_const: bool,
        /// Whether `input` is only there to fill the memory, and a kernel must not read it.
        is_uninit: bool,
    },
    Image {
        image: Image<Pixel>,
        input: HostImage,
    },
    /// It has the program's own format, so its pixels are compared and saved like a buffer's elements.
    CapturedImage {
        image: Rc<dyn DeviceImage>,
        input: Values,
        element: Element,
    },
}

impl Memory {
    pub(crate) fn element(&self) -> Element {
        match self {
            Self::Buffer { element, .. } | Self::CapturedImage { element, .. } => *element,
            Self::Image { input, .. } => input.element,
        }
    }

    /// The contents before a launch.
    pub(crate) fn input(&self) -> &[u8] {
        match self {
            Self::Buffer { input, .. } | Self::CapturedImage { input, .. } => &input.bytes,
            Self::Image { input, .. } => &input.bytes,
        }
    }

    /// Whether the parameter is a pointer to `const`.
    pub(crate) fn is_const(&self) -> bool {
        matches!(self, Self::Buffer { is_const: true, .. })
    }

    /// Whether it was given as `uninit:N`.
    pub(crate) fn is_uninit(&self) -> bool {
        matches!(self, Self::Buffer { is_uninit: true, .. })
    }

    /// Reads the contents from the device.
    pub(crate) fn read(&self, queue: &Queue) -> clkit::Result<Vec<u8>> {
        match self {
            Self::Buffer { buffer, .. } => queue.read(&buffer.inside),
            Self::Image { image, .. } => Ok(queue.read_image(image)?.into_flattened()),
            Self::CapturedImage { image, .. } => image.read(queue),
        }
    }

    /// Writes the input to the device again.
    pub(crate) fn restore_input(&mut self, queue: &Queue) -> clkit::Result<()> {
        match self {
            Self::Buffer { is_const: true, .. } => Ok(()),
            Self::Buffer { buffer, input, .. } => buffer.write(queue, &input.bytes),
            Self::CapturedImage { image, input, .. } => image.write(queue, &input.bytes),
            Self::Image { image, input } => queue.write_image(image, input.pixels()),
        }
    }

    pub(crate) fn overruns(&self, queue: &Queue, name: &str) -> clkit::Result<Vec<Overrun>> {
        match self {
            Self::Buffer { buffer, element, .. } => buffer.overruns(queue, name, element.size()),
            Self::Image { .. } | Self::CapturedImage { .. } => Ok(Vec::new()),
        }
    }

    /// Checks, before a launch, that the contents can be saved to `path`.
    pub(crate) fn check_destination(&self, path: &Path) -> Result<(), ValueError> {
        Ok(match self {
            Self::Buffer { element, .. } | Self::CapturedImage { element, .. } => {
                clkit_data::check_destination(path, *element)
            }
            Self::Image { .. } => clkit_data::check_image_destination(path),
        }?)
    }

    /// Writes `bytes`, which were read from this memory, to a file with the shape of the input.
    pub(crate) fn save(
        &self,
        path: &Path,
        bytes: Vec<u8>,
        warnings: &mut Vec<Failure>,
    ) -> Result<(), ValueError> {
        match self {
            Self::Buffer { input, element, .. } | Self::CapturedImage { input, element, .. } => {
                let values = Values::exact(bytes, input.shape.clone());
                Ok(clkit_data::save(path, &values, *element, warnings)?)
            }
            Self::Image { input, .. } => input.save(path, &bytes, warnings),
        }
    }
}
