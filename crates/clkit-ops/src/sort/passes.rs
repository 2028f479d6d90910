//! A radix sort, which makes one pass for each byte of the keys, lowest first.

use clkit::{ArgList, Buffer, Pod, Queue, Result, Scalar, Untyped, Version};

use super::order::{Order, SortKey};
use crate::number::Number;
use crate::runtime::operands::Call;
use crate::runtime::program::program;
use crate::runtime::scratch::with_scratch;
use crate::scan::tiles::{Items, TileKernel, cached_for, copied_as};
use crate::scan::{Scan, scan};
use crate::vector::Vector;

const DIGITS: usize = 256;

/// What a sort rearranges.
#[derive(Clone, Copy)]
pub(super) enum Task<'a, V> {
    Keys,
    /// The keys, and these values.
    Pairs(Vector<'a, V>),
    /// Only the keys' indices, which are written here.
    Indices(Vector<'a, V>),
}

/// # Safety
/// The vectors must be contiguous and apart, have one length, and fit in their buffers.
pub(super) unsafe fn run<K: SortKey, V: Pod>(
    call: Call<'_>,
    keys: Vector<'_, K>,
    task: Task<'_, V>,
) -> Result<()> {
    // SAFETY: the caller checked the vectors, and the type of the positions is wide enough.
    unsafe {
        match i32::try_from(keys.len) {
            Ok(_) => run_with_positions::<u32, K, V>(call, keys, task),
            Err(_) => run_with_positions::<u64, K, V>(call, keys, task),
        }
    }
}

/// # Safety
/// As for [`run`]. `P` must be an unsigned type that holds twice the length.
pub(super) unsafe fn run_with_positions<P: Number, K: SortKey, V: Pod>(
    call: Call<'_>,
    keys: Vector<'_, K>,
    task: Task<'_, V>,
) -> Result<()> {
    let (queue, len) = (call.queue, keys.len);
    let (values, is_argsort) = match task {
        Task::Keys => (None, false),
        Task::Pairs(values) => (Some(values), false),
        Task::Indices(indices) => (Some(indices), true),
    };
    let mut types = vec![("KEY", copied_as::<K>(call, "keys")?), ("POSITION", P::SCALAR)];
    if values.is_some() {
        types.push(("VALUE", copied_as::<V>(call, "values")?));
    }
    if len == 0 {
        return Ok(());
    }
    let word_bytes = size_of::<K>().max(size_of::<V>());
    let [count_digits, scatter] = cached_for(queue, ("sort", K::ORDER, types.clone()), || {
        build(call, K::ORDER, &types, word_bytes)
    })?;

    // The keys go back and forth between two places, so a sort in place needs an even number of
    // passes. For keys of one byte, the second pass finds only zeros and so only copies.
    let passes = if is_argsort { size_of::<K>() } else { size_of::<K>().max(2) };
    let cells = DIGITS * count_digits.tiles(len);
    let bytes_if = |is_needed: bool, each: usize| if is_needed { len * each } else { 0 };
    let sizes = [
        ("a sort's spare keys", bytes_if(passes > 1, size_of::<K>())),
        ("a sort's table of digits", cells * size_of::<P>()),
        ("a sort's spare values", bytes_if(passes > 1 && values.is_some(), size_of::<V>())),
        // An argsort may not write the caller's keys, so it needs a second place for them.
        ("an argsort's spare keys", bytes_if(passes > 2 && is_argsort, size_of::<K>())),
    ];
    with_spares(queue, &sizes, Vec::new(), |spares| {
        let (table, spare_values) = (spares[1].cast::<P>()?, spares[2].cast::<V>()?);
        let spare_keys = [spares[0].cast::<K>()?, spares[3].cast()?];
        let [first_spare, second_spare] = spare_keys.each_ref().map(Vector::from);
        let key_places = [first_spare, if is_argsort { second_spare } else { keys }];
        let table = Vector::new(&table, cells);

        let mut from = keys;
        for pass in 0..passes {
            let (to, shift) = (key_places[pass % 2], 8 * pass as u32);
            let (source, first, size) = (Untyped(from.buffer), from.offset as u64, len as u64);
            // SAFETY: the kernel reads `len` keys, and each tile writes its own column of the
            // table.
            unsafe { count_digits.run(queue, len, (source, first, size, shift, table.buffer))? };
            // SAFETY: the vector is the start of a buffer that is long enough.
            unsafe { scan(call, Scan::Exclusive, table, table)? };

            let mut arguments = ArgList::new();
            arguments.push(source).push(first).push(size).push(shift).push(table.buffer);
            arguments.push(u32::from(!is_argsort || pass + 1 < passes));
            arguments.push(Untyped(to.buffer)).push(to.offset as u64);
            if let Some(values) = values {
                // The last pass writes to the caller's vector.
                let places = [values, Vector::from(&spare_values)];
                let [from, to] = [passes - pass, passes - pass - 1].map(|left| places[left % 2]);
                arguments.push(Untyped(from.buffer)).push(from.offset as u64);
                arguments.push(u32::from(!is_argsort || pass > 0));
                arguments.push(Untyped(to.buffer)).push(to.offset as u64);
            }
            // SAFETY: each place that the flags let the kernel use holds `len` elements of its
            // type's size, and is apart from the others. The scan gives each key its own position,
            // and the kernel compares each position with `len`.
            unsafe { scatter.run(queue, len, &arguments)? };
            from = to;
        }
        Ok(())
    })
}

/// Calls `work` with a buffer for each name in `sizes`, of at least that many bytes. `lent` holds
/// those that are ready. All are of `u64`, so that sorts of any types share them.
fn with_spares(
    queue: &Queue,
    sizes: &[(&'static str, usize)],
    mut lent: Vec<Buffer<u64>>,
    work: impl FnOnce(&[Buffer<u64>]) -> Result<()>,
) -> Result<()> {
    let Some(&(name, bytes)) = sizes.get(lent.len()) else { return work(&lent) };
    with_scratch(queue, name, bytes.div_ceil(size_of::<u64>()).max(1), |buffer| {
        lent.push(buffer.slice(..)?);
        with_spares(queue, sizes, lent, work)
    })
}

/// `word_bytes` is the size of a key or of a value, whichever is larger.
fn build(
    call: Call<'_>,
    order: Order,
    types: &[(&str, Scalar)],
    word_bytes: usize,
) -> Result<[TileKernel; 2]> {
    // Other drivers for NVIDIA's cards may crash on PTX. The drivers of older cards may not know
    // these instructions.
    let device = call.queue.device();
    let uses_ptx = device.platform().name() == "NVIDIA CUDA"
        && device.compute_capability().ok().flatten() >= Some(Version::new(7, 0));
    let builder = order
        .define(program(call, types)?)
        .header("serial.cl", include_str!("serial.cl"))
        .header("parallel.cl", include_str!("parallel.cl"))
        .header("teams.cl", include_str!("teams.cl"))
        .define("WORD", if word_bytes == order.bytes { "KEY" } else { "VALUE" })
        .define("USES_PTX", u8::from(uses_ptx));
    // Either tile just fits in 32 KiB of local memory. With PTX, no masks need a part of that.
    let bytes_for_each_item = if uses_ptx { 96 } else { 64 };
    let items = Items { alone: 1 << 14, in_group: bytes_for_each_item / word_bytes.max(4) };
    let names = ["count_digits", "scatter"];
    TileKernel::build(call.queue, builder, include_str!("sort.cl"), names, items)
}
