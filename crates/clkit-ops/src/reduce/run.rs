//! Checks a reduction, and launches its passes.

use clkit::{Arg, Buffer, Null, Result};

use super::lanes::Lanes;
use super::pass::{Pass, Source};
use super::variant::{Operation, Reduction};
use crate::number::Number;
use crate::runtime::launch::launches;
use crate::runtime::operands::Call;
use crate::runtime::scratch::with_scratch;
use crate::vector::Vector;

/// Only a stride of 0 can give more elements. They would overflow the sizes of the passes.
const MOST_ELEMENTS: u64 = 1 << 56;

pub(super) fn reduce<T: Number, R: Number>(
    call: Call<'_>,
    operation: Operation,
    x: Lanes<'_, T>,
    y: Option<Lanes<'_, T>>,
    results: Vector<'_, R>,
) -> Result<()> {
    let (x, y) = (x.check(call, "x")?, y.map(|y| y.check(call, "y")).transpose()?);
    let (shape, other) = (x.shape, y.as_ref().unwrap_or(&x));
    if shape != other.shape {
        let [x, y] = [shape, other.shape].map(|it| match it.lanes() {
            1 => format!("{} elements", it.len),
            _ => format!("{} x {} lanes of {} elements", it.outer, it.inner, it.len),
        });
        return Err(call.usage_error(format!("`x` has {x}, but `y` has {y}"), "make them the same"));
    }
    call.require_len("results", results.len, shape.lanes(), "lane of `x`")?;
    call.require_apart(&call.output("results", results)?, &[x.operand, other.operand])?;
    if shape.len == 0 && matches!(operation, Operation::Extreme { .. }) {
        let message = "`x` has no elements to choose from";
        return Err(call.usage_error(message, "give each lane at least one element"));
    }
    if shape.lanes().saturating_mul(shape.len) as u64 > MOST_ELEMENTS {
        let message = format!("`x` has more than {MOST_ELEMENTS} elements");
        return Err(call.usage_error(message, "check its length"));
    }
    if shape.lanes() == 0 {
        return Ok(());
    }

    let result = if operation == Operation::Sum { R::COMPUTED_AS } else { R::SCALAR };
    let reduction = Reduction { operation, element: T::SCALAR, result };
    let source = Source::Inputs(x.place, y.as_ref().map(|y| y.place));
    let first = Pass::plan(call, reduction, shape, source)?;
    // Each later pass is kept with the end of its input in the scratch memory.
    let (mut later, mut used, mut partials) = (Vec::new(), 0, first.partials());
    while let Some(shape) = partials {
        let pass = Pass::plan(call, reduction, shape, Source::Partials(used))?;
        used += shape.lanes() * shape.len * operation.fields();
        partials = pass.partials();
        later.push((pass, used));
    }

    let inputs = [x.buffer, other.buffer];
    if later.is_empty() {
        // SAFETY: the operands were checked, and the only pass writes no partial states.
        return unsafe { launch(call, &first, inputs, (Null, 0), results) };
    }
    with_scratch(call.queue, "a reduction's scratch", used, |scratch: &mut Buffer<u64>| {
        let scratch = &*scratch;
        // SAFETY: the operands were checked. Each pass writes its partial states to a range of its
        // own in `scratch`, which is the range that the next pass was planned to read.
        unsafe {
            launch(call, &first, inputs, (scratch, 0), results)?;
            let mut later = later.iter();
            later.try_for_each(|(pass, end)| {
                launch(call, pass, [scratch; 2], (scratch, *end), results)
            })
        }
    })
}

/// # Safety
/// The pass must have been planned for `inputs`, and `results` must have an element for each lane.
/// If the pass writes partial states, they must fit in `partials` from `start` on. Nothing that is
/// written may overlap what is read.
unsafe fn launch<T: Number, R: Number>(
    call: Call<'_>,
    pass: &Pass,
    [x, y]: [&Buffer<T>; 2],
    (partials, start): (impl Arg + Copy, usize),
    results: Vector<'_, R>,
) -> Result<()> {
    let &Pass { shape, places: [x_place, y_place], parts, chunks, team, side, group, .. } = pass;
    for (first_group, work_items) in launches(pass.groups(), group) {
        let arguments = (
            x,
            x_place.argument(),
            y,
            y_place.argument(),
            shape.outer as u64,
            shape.len as u64,
            shape.inner as u64,
            parts.count as u64,
            parts.len as u64,
            chunks as u64,
            team as u32,
            side as u32,
            first_group,
            partials,
            start as u64,
            results.buffer,
            results.offset as i64,
            results.stride as i64,
        );
        // SAFETY: the caller's promise. Each result or partial state is written by one work-item.
        unsafe { call.queue.launch_builder(&pass.kernel, work_items).local(group).run(arguments)? };
    }
    Ok(())
}
