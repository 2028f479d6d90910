//! Makes each kind of argument from its text, within the device's limits.

use std::path::Path;
use std::rc::Rc;

use clkit::{Parameter, ParameterKind as Kind, Queue, Scalar, Version};
use clkit_data::{Element, Field, Layout, Values};
use clkit_host::message;
use clkit_host::message::{Message, joined};
use clkit_host::output::Failure;
use clkit_host::printable::printable;
use fastrand::Rng;

use super::buffer_source::BufferSource;
use super::error::{LimitFor, ValueError};
use super::guarded_buffer::{GuardedBuffer, ZONE_BYTES};
use super::host_image::{CHANNELS, HostImage};
use super::kinds::Argument;
use super::memory::Memory;
use super::{channel_type, components, sampler};
use crate::launch::call::KernelCall;
use crate::launch::sizes::Sizes;

/// Makes the arguments of one kernel.
pub(crate) struct ArgumentBuilder<'a> {
    pub(super) queue: &'a Queue,
    call: &'a KernelCall,
    max_buffer_bytes: u64,
    max_constant_bytes: u64,
    /// The part of the device's memory that is not reserved yet.
    free_bytes: u64,
    /// Guard zones need sub-buffers, which came with OpenCL 1.1.
    has_sub_buffers: bool,
    /// Gets a warning for each guess that is needed to read a data file.
    warnings: &'a mut Vec<Failure>,
}

impl<'a> ArgumentBuilder<'a> {
    pub(crate) fn new(
        queue: &'a Queue,
        call: &'a KernelCall,
        warnings: &'a mut Vec<Failure>,
    ) -> clkit::Result<Self> {
        let device = queue.device();
        Ok(Self {
            queue,
            call,
            max_buffer_bytes: device.max_mem_alloc_size()?.min(isize::MAX as u64),
            max_constant_bytes: device.max_constant_buffer_size()?,
            free_bytes: device.global_mem_size()?,
            has_sub_buffers: device.version() >= Version::new(1, 1),
            warnings,
        })
    }

    /// Counts an argument's size against the device's limits, if the text alone gives the size.
    ///
    /// Call this for all arguments first. Then no time goes into making them if one is too large.
    pub(crate) fn reserve(&mut self, parameter: &Parameter, text: &str) -> Result<(), ValueError> {
        let element = match parameter.kind() {
            Some(Kind::Image) => Element::vector(Scalar::Float, CHANNELS),
            _ => Element::of(parameter.data_type()),
        };
        let source = BufferSource::parse(channel_type::split_prefix(text).1)?;
        let bytes = source.and_then(|source| source.known_size(element)).unwrap_or(0);
        let (limit, limit_for) = self.limit(parameter);
        if bytes > limit {
            return Err(ValueError::too_large(bytes, limit, limit_for));
        }
        if bytes > self.free_bytes {
            return Err(ValueError::too_large(bytes, self.free_bytes, LimitFor::RemainingMemory));
        }
        self.free_bytes -= bytes;
        Ok(())
    }

    /// Makes the argument for the parameter with this index.
    pub(crate) fn build(
        &mut self,
        index: usize,
        parameter: &Parameter,
        text: &str,
    ) -> Result<Argument, ValueError> {
        match parameter.kind() {
            Some(Kind::Value) => self.value(index, parameter, text),
            Some(Kind::Global | Kind::Constant) => self.buffer(index, parameter, text),
            Some(Kind::Local) => Ok(local_memory(parameter, text)?),
            Some(Kind::Sampler) => {
                sampler::build(self.queue.context(), text).map(Argument::Sampler)
            }
            Some(Kind::Image) => self.image(index, parameter, text),
            Some(_) => Err(message!("pipes and queues cannot be given").into()),
            None => Err(ValueError::from(message!(
                "this driver does not tell a parameter's type, which takes OpenCL 1.2"
            ))),
        }
    }

    /// Makes the bytes that `memory` is expected to hold. Also returns the largest error in them,
    /// if they come from a file that rounds its values.
    pub(crate) fn build_expected(
        &mut self,
        index: usize,
        memory: &Memory,
        text: &str,
    ) -> Result<(Vec<u8>, Option<f64>), ValueError> {
        let (random, element) = (self.random(index), memory.element());
        match memory {
            Memory::Buffer { input, .. } | Memory::CapturedImage { input, .. } => {
                let (bytes, rounding) = match BufferSource::parse(text)? {
                    Some(source) if source.is_uninit() => {
                        return Err(message!("`uninit` has no values to compare with").into());
                    }
                    Some(source) => {
                        let values = self.values(index, &source, element, self.max_buffer_bytes)?;
                        (values.bytes, values.rounding)
                    }
                    None => (components::parse_all(&components::split(text), element)?, None),
                };
                let [given, needed] =
                    [&bytes, &input.bytes].map(|bytes| bytes.len() / element.size());
                if given != needed {
                    let problem = message!(
                        "that has {given} elements, and the buffer has {needed}",
                        given,
                        needed
                    );
                    return Err(problem.into());
                }
                Ok((bytes, rounding))
            }
            Memory::Image { input, .. } => {
                let image = HostImage::parse(
                    text,
                    element.scalar,
                    self.max_buffer_bytes,
                    random,
                    self.warnings,
                )?;
                if image.size != input.size {
                    let [given, needed] = [image.size, input.size].map(|size| format!("{size:?}"));
                    let problem = message!(
                        "that is {given} pixels, and the image is {needed}",
                        given,
                        needed
                    );
                    return Err(problem.into());
                }
                Ok((image.bytes, image.rounding))
            }
        }
    }

    fn value(
        &mut self,
        index: usize,
        parameter: &Parameter,
        text: &str,
    ) -> Result<Argument, ValueError> {
        let element = Element::of(parameter.data_type());
        let Some(source) = BufferSource::parse(text)? else {
            return Ok(Argument::Value(components::parse_one(&components::split(text), element)?));
        };
        if source.is_uninit() {
            return Err(message!("only a buffer can be `uninit`").into());
        }
        // A struct is written like a buffer of one element.
        let bytes = self.values(index, &source, element, self.max_buffer_bytes)?.bytes;
        if bytes.len() != element.size() {
            return Err(message!("it takes one value, not a buffer").into());
        }
        Ok(Argument::Value(bytes))
    }

    fn buffer(
        &mut self,
        index: usize,
        parameter: &Parameter,
        text: &str,
    ) -> Result<Argument, ValueError> {
        if text.eq_ignore_ascii_case("null") {
            return Ok(Argument::Null);
        }
        let source = BufferSource::parse(text)?.ok_or_else(|| {
            message!(
                "a pointer takes a buffer: [1,2,3], zeros:N, fill:N:V, iota:N, random:N or @FILE"
            )
        })?;
        let element = Element::of(parameter.data_type());
        let input = self.values(index, &source, element, self.limit(parameter).0)?;
        if input.bytes.is_empty() {
            return Err(message!("a buffer cannot be empty; give `null` for no buffer").into());
        }
        let (size, has_zones) = (input.bytes.len(), self.has_zones(parameter, input.bytes.len()));
        let name = parameter.name().unwrap_or_default();
        let buffer = Rc::new(GuardedBuffer::new(self.queue, name, size, has_zones, index as u64)?);
        buffer.write(self.queue, &input.bytes)?;
        let (is_const, is_uninit) = (parameter.is_const(), source.is_uninit());
        Ok(Argument::Memory(Memory::Buffer { buffer, input, element, is_const, is_uninit }))
    }

    /// The elements that `source` gives for the parameter with this index.
    fn values(
        &mut self,
        index: usize,
        source: &BufferSource<'_>,
        element: Element,
        max_bytes: u64,
    ) -> Result<Values, ValueError> {
        let (call, queue) = (self.call, self.queue);
        let layout = source.needs_fields(element).then(|| call.layout(queue, index)).transpose()?;
        let values =
            source.values((element, layout), max_bytes, self.random(index), self.warnings)?;
        if let BufferSource::File(path) = source
            && let Ok(layout) = call.layout(queue, index)
            && layout.is_foreign(&values.bytes)
        {
            self.warnings.push(foreign_layout(path, layout));
        }
        Ok(values)
    }

    /// Whether the argument that `text` gives depends on the fields of a struct.
    pub(crate) fn needs_fields(parameter: &Parameter, text: &str) -> bool {
        let source = BufferSource::parse(text).ok().flatten();
        source.is_some_and(|source| source.needs_fields(Element::of(parameter.data_type())))
    }

    /// Whether `text` spells out the bytes of structs, and not their fields.
    pub(crate) fn lists_bytes(text: &str) -> bool {
        BufferSource::parse(text).is_ok_and(|source| source.is_none_or(|it| it.lists_numbers()))
    }

    /// Whether a buffer of this size gets guard zones.
    pub(super) fn has_zones(&self, parameter: &Parameter, bytes: usize) -> bool {
        // Oclgrind checks the bounds itself, so it needs no zones.
        parameter.kind() == Some(Kind::Global)
            && !self.call.flags.sanitize.is_simulated()
            && self.has_sub_buffers
            && (bytes + 2 * ZONE_BYTES) as u64 <= self.max_buffer_bytes
    }

    fn image(
        &mut self,
        index: usize,
        parameter: &Parameter,
        text: &str,
    ) -> Result<Argument, ValueError> {
        // A typedef hides the image's type, so only a name that is known to be wrong is an error.
        if parameter
            .type_name()
            .is_some_and(|name| name.starts_with("image") && name != "image2d_t")
        {
            return Err(message!("of images, only image2d_t can be given").into());
        }
        let name = parameter.name().unwrap_or_default();
        let (stated, text) = channel_type::split_prefix(text);
        let scalar = match stated {
            Some(scalar) => scalar,
            None => {
                channel_type::guess(self.call.flags.file.as_ref(), self.call.kernel.name(), name)?
            }
        };
        let input = HostImage::parse(
            text,
            scalar,
            self.max_buffer_bytes,
            self.random(index),
            self.warnings,
        )?;
        let image = input.upload(self.queue.context(), name)?;
        Ok(Argument::Memory(Memory::Image { image, input }))
    }

    fn limit(&self, parameter: &Parameter) -> (u64, LimitFor) {
        match parameter.kind() {
            Some(Kind::Constant) => (self.max_constant_bytes, LimitFor::ConstantBuffer),
            _ => (self.max_buffer_bytes, LimitFor::OneBuffer),
        }
    }

    /// Each parameter has its own sequence, so `random` gives the same values in `--arg` and in
    /// `--expect`.
    fn random(&self, index: usize) -> Rng {
        let mix = |seed| Rng::with_seed(seed).u64(..);
        Rng::with_seed(mix(self.call.flags.data.seed) ^ mix(!(index as u64)))
    }
}

/// The warning for a file whose structs seem to have another layout than the device's.
fn foreign_layout(path: &Path, layout: &Layout) -> Failure {
    let fields = match layout {
        Layout::Struct { fields, .. } => &fields[..],
        _ => &[],
    };
    let place =
        |Field { name, offset, .. }: &Field| message!("`{name}` at byte {offset}", name, offset);
    Failure::new(
        message!(
            "`{path}` has data where the struct has padding. On the device it takes {size} bytes, with {fields}",
            path = printable(&path.to_string_lossy()),
            size = layout.size(),
            fields = joined(fields.iter().map(place))
        ),
        message!(
            "if the host's struct differs, use types such as `cl_float4` in it, or add the padding"
        ),
    )
}

fn local_memory(parameter: &Parameter, text: &str) -> Result<Argument, Message> {
    let shape = text.strip_prefix("local:").map(Sizes::parse_shape).transpose()?;
    // A size that overflows is left for the launch, which reports the device's limit.
    match shape.map(|shape| shape.product().unwrap_or(usize::MAX)) {
        None | Some(0) => Err(message!("a local pointer takes local:N, with N from 1 up")),
        Some(count) => {
            Ok(Argument::Local(count.saturating_mul(Element::of(parameter.data_type()).size())))
        }
    }
}
