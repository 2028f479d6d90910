//! A two-dimensional image in the host's memory.
//!
//! Every image is RGBA with 32 bits in each channel. All devices support these formats, and they
//! hold the values of any file exactly.

use std::path::Path;

use clkit::{ChannelOrder, ChannelType, Context, Image, ImageFormat, Scalar};
use clkit_data::{Element, Pixels, is_float};
use clkit_host::message;
use clkit_host::output::Failure;
use fastrand::Rng;

use super::buffer_source::BufferSource;
use super::error::{LimitFor, ValueError};

pub(super) const CHANNELS: usize = 4;

/// The bytes of one pixel.
pub(super) type Pixel = [u8; 16];

pub(crate) struct HostImage {
    pub(super) bytes: Vec<u8>,
    /// The width and the height.
    pub(super) size: [usize; 2],
    pub(super) element: Element,
    /// If the floats were scaled from a file's integers: the largest error that rounding caused.
    pub(super) rounding: Option<f64>,
}

impl HostImage {
    /// Generates or reads the image that `text` describes, with channels of the type `scalar`.
    pub(super) fn parse(
        text: &str,
        scalar: Scalar,
        max_bytes: u64,
        random: Rng,
        warnings: &mut Vec<Failure>,
    ) -> Result<Self, ValueError> {
        let element = Element::vector(scalar, CHANNELS);
        match &BufferSource::parse(text)? {
            Some(BufferSource::File(path)) => Self::from_file(
                &clkit_data::load_image(path, max_bytes, warnings)?,
                element,
                max_bytes,
            ),
            Some(source) if source.is_uninit() => {
                Err(message!("only a buffer can be `uninit`").into())
            }
            Some(source @ BufferSource::Generated(shape, _)) if shape.0.len() == 2 => {
                let bytes = source.values((element, None), max_bytes, random, warnings)?.bytes;
                Ok(Self { bytes, size: [shape.0[0], shape.0[1]], element, rounding: None })
            }
            _ => Err(ValueError::from(message!(
                "an image takes @FILE, or a size with a width and a height, as in zeros:WxH"
            ))),
        }
    }

    fn from_file(file: &Pixels, element: Element, max_bytes: u64) -> Result<Self, ValueError> {
        let size = (file.size[0] * file.size[1] * element.size()) as u64;
        if size > max_bytes {
            return Err(ValueError::too_large(size, max_bytes, LimitFor::Image));
        }
        let (bytes, rounding) = (file.to_rgba(element.scalar)?, file.rounding(element.scalar));
        Ok(Self { bytes, size: file.size, element, rounding })
    }

    pub(super) fn pixels(&self) -> &[Pixel] {
        bytemuck::cast_slice(&self.bytes)
    }

    /// Makes a copy on the device.
    pub(super) fn upload(&self, context: &Context, name: &str) -> clkit::Result<Image<Pixel>> {
        let channel_type = match self.element.scalar {
            Scalar::UInt => ChannelType::UInt32,
            Scalar::Int => ChannelType::Int32,
            _ => ChannelType::Float,
        };
        let format = ImageFormat::new(ChannelOrder::Rgba, channel_type)?;
        context.image_builder(format).name(name).copy_of(self.size, self.pixels())
    }

    /// Writes `bytes` to a file, as an image with the size and the type of this one.
    pub(super) fn save(
        &self,
        path: &Path,
        bytes: &[u8],
        warnings: &mut Vec<Failure>,
    ) -> Result<(), ValueError> {
        let is_png = path.extension().is_some_and(|suffix| suffix.eq_ignore_ascii_case("png"));
        let scalar = self.element.scalar;
        let mut pixels =
            Pixels { bytes: bytes.to_vec(), size: self.size, channels: CHANNELS, scalar };
        if is_png && !is_float(scalar) {
            // A PNG has 8 or 16 bits in each channel.
            pixels = pixels.convert(Scalar::UChar).or_else(|_| pixels.convert(Scalar::UShort))?;
        }
        Ok(clkit_data::save_image(path, &pixels, warnings)?)
    }
}
