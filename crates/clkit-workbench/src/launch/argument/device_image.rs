//! An image on the device, in a format that is known only at run time.

use std::rc::Rc;

use clkit::{
    Access, ArgList, ChannelOrder, ChannelType, Context, Image, ImageFormat, ImageKind, ImageShape,
    Queue, Scalar,
};
use clkit_capture as capture;
use clkit_data::{Element, ElementKind};
use clkit_host::message;

use super::captured::known;
use super::error::ValueError;

/// An [`Image`] whose pixels have any size.
pub(crate) trait DeviceImage {
    fn read(&self, queue: &Queue) -> clkit::Result<Vec<u8>>;
    fn write(&self, queue: &Queue, bytes: &[u8]) -> clkit::Result<()>;
    fn push_onto<'a, 'l>(&'a self, list: &'l mut ArgList<'a>) -> &'l mut ArgList<'a>;
    fn for_sanitizer(&self) -> clkit_sanitizer::Argument;
}

impl<const N: usize> DeviceImage for Image<[u8; N]>
where
    [u8; N]: bytemuck::Pod,
{
    fn read(&self, queue: &Queue) -> clkit::Result<Vec<u8>> {
        Ok(queue.read_image(self)?.into_flattened())
    }

    fn write(&self, queue: &Queue, bytes: &[u8]) -> clkit::Result<()> {
        queue.write_region(self, bytemuck::cast_slice(bytes))
    }

    fn push_onto<'a, 'l>(&'a self, list: &'l mut ArgList<'a>) -> &'l mut ArgList<'a> {
        list.push(self)
    }

    fn for_sanitizer(&self) -> clkit_sanitizer::Argument {
        clkit_sanitizer::Argument::image(self)
    }
}

/// Makes the captured image, with `bytes` as its pixels.
pub(super) fn upload(
    context: &Context,
    name: &str,
    image: &capture::Image,
    bytes: &[u8],
) -> Result<Rc<dyn DeviceImage>, ValueError> {
    let upload = match image.pixel_size {
        1 => upload_pixels::<1>,
        2 => upload_pixels::<2>,
        3 => upload_pixels::<3>,
        4 => upload_pixels::<4>,
        8 => upload_pixels::<8>,
        16 => upload_pixels::<16>,
        size => return Err(message!("pixels of {size} bytes are not supported", size).into()),
    };
    upload(context, name, image, bytes)
}

fn upload_pixels<const N: usize>(
    context: &Context,
    name: &str,
    image: &capture::Image,
    bytes: &[u8],
) -> Result<Rc<dyn DeviceImage>, ValueError>
where
    [u8; N]: bytemuck::Pod,
{
    let kind = known(image.image_type, ImageKind::from_constant)?;
    let order = known(image.channel_order, ChannelOrder::from_constant)?;
    let channel_type = known(image.channel_type, ChannelType::from_constant)?;
    // Kernels can only read some formats, such as sRGB.
    let writable = context.image_formats(kind, Access::ReadWrite)?.contains(&(order, channel_type));
    let access = if writable { Access::ReadWrite } else { Access::ReadOnly };
    let format = ImageFormat::<[u8; N]>::new(order, channel_type)?;
    let builder = context.image_builder(format).name(name).access(access);
    let ([width, height, depth], pixels) = (image.shape, bytemuck::cast_slice(bytes));
    let shape = match kind {
        ImageKind::D1Buffer => return Ok(Rc::new(builder.over(&context.buffer_from(pixels)?)?)),
        ImageKind::D1 => width.into(),
        ImageKind::D1Array => ImageShape::array_1d(width, height),
        ImageKind::D2 => [width, height].into(),
        ImageKind::D2Array => ImageShape::array_2d([width, height], depth),
        _ => image.shape.into(),
    };
    Ok(Rc::new(builder.copy_of(shape, pixels)?))
}

/// A pixel as it is stored. Channels that share bytes, or that no vector matches, are raw bytes.
pub(super) fn pixel(image: &capture::Image) -> Element {
    use ChannelType::*;
    let scalar = match ChannelType::from_constant(image.channel_type.value()) {
        Some(Unorm16 | UInt16) => Scalar::UShort,
        Some(UInt32) => Scalar::UInt,
        Some(Snorm8 | Int8) => Scalar::Char,
        Some(Snorm16 | Int16) => Scalar::Short,
        Some(Int32) => Scalar::Int,
        Some(Half) => Scalar::Half,
        Some(Float) => Scalar::Float,
        _ => Scalar::UChar,
    };
    match image.pixel_size / scalar.size() {
        width @ (1 | 2 | 4) => Element::vector(scalar, width),
        _ => Element { kind: ElementKind::Struct, scalar: Scalar::UChar, width: image.pixel_size },
    }
}
