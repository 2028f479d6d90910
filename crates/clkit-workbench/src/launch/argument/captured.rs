//! Makes the arguments of a capture, so that they share memory as they did in the program.

use std::collections::HashMap;
use std::ops::Range;
use std::rc::Rc;

use clkit::{Addressing, Filter, Parameter, ParameterKind as Kind, Queue};
use clkit_capture::{self as capture, Capture, Constant, Value};
use clkit_data::{Element, ElementKind, Values};
use clkit_host::message;

use super::builder::ArgumentBuilder;
use super::device_image::{self, DeviceImage};
use super::error::ValueError;
use super::guarded_buffer::GuardedBuffer;
use super::kinds::Argument;
use super::memory::Memory;

/// The memory that has been made for one launch. Each key starts with the capture's number for it.
#[derive(Default)]
pub(crate) struct CapturedArguments {
    /// One buffer for each set of overlapping ranges.
    spans: HashMap<(usize, Range<usize>), GuardedBuffer>,
    /// A range that is passed twice is the same `cl_mem` both times.
    ranges: HashMap<(usize, Range<usize>), Rc<GuardedBuffer>>,
    images: HashMap<usize, Rc<dyn DeviceImage>>,
}

impl CapturedArguments {
    /// Makes `value`, which is one of the capture's arguments, for this parameter.
    pub(crate) fn build(
        &mut self,
        builder: &ArgumentBuilder<'_>,
        capture: &Capture,
        (index, parameter): (usize, &Parameter),
        value: &Value,
    ) -> Result<Argument, ValueError> {
        let queue = builder.queue;
        let name = parameter.name().unwrap_or_default();
        let is_pointer = matches!(parameter.kind(), Some(Kind::Global | Kind::Constant));
        Ok(match value {
            // If the program's driver did not describe the parameter, a null pointer looked like these.
            Value::Value { bytes } if is_pointer && *bytes == 0usize.to_ne_bytes() => {
                Argument::Null
            }
            Value::Local { size } if is_pointer && *size == size_of::<usize>() => Argument::Null,
            Value::Value { bytes } => Argument::Value(bytes.clone()),
            Value::Null => Argument::Null,
            Value::Local { size } => Argument::Local(*size),
            Value::Sampler(sampler) => Argument::Sampler(build_sampler(queue, sampler)?),
            Value::Image(captured) => {
                let bytes = capture.read(&captured.contents.before)?;
                let image = match self.images.get(&captured.memory) {
                    Some(image) => Rc::clone(image),
                    None => device_image::upload(queue.context(), name, captured, &bytes)?,
                };
                self.images.insert(captured.memory, Rc::clone(&image));
                let axes = captured.shape.iter().rposition(|&side| side > 1).unwrap_or(0) + 1;
                let input =
                    Values::exact(bytes, captured.shape[..axes].iter().rev().copied().collect());
                let element = device_image::pixel(captured);
                Argument::Memory(Memory::CapturedImage { image, input, element })
            }
            Value::Buffer(captured) => {
                let span = span_of(capture, captured);
                let key = (captured.memory, span.clone());
                if !self.spans.contains_key(&key) {
                    let has_zones = builder.has_zones(parameter, span.len());
                    let whole =
                        GuardedBuffer::new(queue, name, span.len(), has_zones, index as u64)?;
                    self.spans.insert(key.clone(), whole);
                }
                let part = captured.offset - span.start..captured.end() - span.start;
                let buffer = Rc::new(self.spans[&key].part(part)?);
                let range = (captured.memory, captured.offset..captured.end());
                let buffer = Rc::clone(self.ranges.entry(range).or_insert(buffer));
                let bytes = capture.read(&captured.contents.before)?;
                buffer.write(queue, &bytes)?;
                let element = element_that_fills(parameter, bytes.len());
                let input = Values::exact(bytes, vec![captured.size / element.size()]);
                let is_const = parameter.is_const();
                Argument::Memory(Memory::Buffer {
                    buffer,
                    input,
                    element,
                    is_const,
                    is_uninit: false,
                })
            }
        })
    }
}

/// The library's name for a constant in the capture.
pub(super) fn known<T>(constant: Constant, convert: fn(u32) -> Option<T>) -> Result<T, ValueError> {
    let unsupported = || message!("{name} is not supported there", name = constant.to_string());
    Ok(convert(constant.value()).ok_or_else(unsupported)?)
}

fn build_sampler(queue: &Queue, sampler: &capture::Sampler) -> Result<clkit::Sampler, ValueError> {
    let builder = queue.context().sampler_builder().normalized(sampler.normalized);
    Ok(builder
        .addressing(known(sampler.addressing, Addressing::from_constant)?)
        .filter(known(sampler.filter, Filter::from_constant)?)
        .build()?)
}

/// The range that covers `buffer`, the buffers that overlap it, those that overlap these, and so on.
///
/// The rest of the allocation is left out. It may be a large pool, and a guard zone in its place
/// shows a write out of bounds.
fn span_of(capture: &Capture, buffer: &capture::Buffer) -> Range<usize> {
    let others = capture.manifest.arguments.iter().filter_map(|argument| match &argument.value {
        Value::Buffer(other) if other.memory == buffer.memory => Some(other),
        _ => None,
    });
    let mut span = buffer.offset..buffer.end();
    while let Some(other) = others.clone().find(|other| {
        let overlaps = other.offset < span.end && span.start < other.end();
        overlaps && (other.offset < span.start || span.end < other.end())
    }) {
        span = span.start.min(other.offset)..span.end.max(other.end());
    }
    span
}

/// The parameter's element, or a smaller one if the buffer is not a whole number of them. So no
/// byte at the end is left out of a comparison.
fn element_that_fills(parameter: &Parameter, bytes: usize) -> Element {
    let element = Element::of(parameter.data_type());
    let scalar = (element.kind == ElementKind::Vector).then(|| Element::vector(element.scalar, 1));
    let fills = |element: &Element| bytes.is_multiple_of(element.size());
    [element].into_iter().chain(scalar).find(fills).unwrap_or(Element::of(None))
}
