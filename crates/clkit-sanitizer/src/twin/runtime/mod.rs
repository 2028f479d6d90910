//! The OpenCL C that every twin begins with, and the numbers that it shares with the host.

/// The functions that the checks call.
pub(super) const CODE: &str = concat!(
    include_str!("state.cl"),
    include_str!("objects.cl"),
    include_str!("written.cl"),
    include_str!("races.cl"),
    include_str!("barriers.cl"),
);

/// Declares constants for both sides. In OpenCL C, each name begins with `CLKIT_`.
macro_rules! shared_constants {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        $($(#[$doc])* pub(crate) const $name: u64 = $value;)*

        /// The name and value of each constant.
        pub(super) const CONSTANTS: &[(&str, u64)] = &[$((stringify!($name), $name)),*];
    };
}

shared_constants! {
    // The report is a list of 64-bit words: a header, the slots for hits, and the arguments.

    /// The three words with the size of a full work-group.
    GROUP_SIZE = 0;
    /// The word with the length of one work-group's local shadow.
    LOCAL_WORDS = 3;
    /// The word with the position of the local shadows in the global one, if they are there.
    LOCAL_START = 4;
    /// The word with the position of the handovers in the global shadow.
    HANDOVERS_START = 5;
    SLOTS = 6;
    /// A mark has one byte, and may name any slot.
    SLOT_COUNT = 256 - COPIED;
    SLOT_WORDS = 6;
    ARGUMENTS = SLOTS + SLOT_COUNT * SLOT_WORDS;
    ARGUMENT_WORDS = 4;
    LARGEST_COUNT = 0xF000_0000;

    // The problems that a slot can have.

    BAD_ACCESS = 1;
    UNWRITTEN = 2;
    RACE = 3;
    /// A work-item did not come to a barrier.
    ABSENT = 4;
    DIFFERENT_COPY = 5;
    OPEN_COPY = 6;
    TOO_MANY_BARRIERS = 7;
    /// The driver has ended loops before their time.
    LOOPS_CUT = 8;
    /// The twin has left a loop that had too many bad accesses.
    LOOP_LEFT = 9;

    // The marks of a value.

    UNSET = 0;
    SET = 1;
    /// The first of the marks for a copy of unwritten memory.
    COPIED = 2;

    // The ids of objects.

    NULL = 0;
    UNKNOWN = 1;
    FIRST_OBJECT = 2;

    // The flags of an object.

    /// The bits with the logarithm of a cell's size.
    CELL_SHIFT = 7;
    PRIVATE = 1 << 3;
    LOCAL = 1 << 4;
    GLOBAL = 1 << 5;
    CONSTANT = 1 << 6;
    STARTS_UNSET = 1 << 7;
    HAS_SHADOW = 1 << 8;
    MAY_RACE = 1 << 9;
    KEEPS_READERS = 1 << 10;
    /// The object has both atomics and plain reads.
    MIXES_ATOMICS = 1 << 11;
    /// A sampler gives no meaning to coordinates outside the image.
    UNSAFE = 1 << 12;
    NORMALIZED = 1 << 13;

    // The kinds of access in a word of the shadow. Only `READ ^ ATOMIC` gives `ATOMIC`.

    READ = 0;
    ATOMIC = 1;
    /// An access that races only with a plain write, such as the parts of a compare-and-swap loop.
    POLL = 2;
    WRITE = 3;

    /// The bits of a word below its stamp.
    STAMP_SHIFT = 26;
    /// A site's number has these bits. Above them is its number among the sites with a shadow.
    SITE_BITS = 18;
    /// The bytes that a pixel counts as.
    PIXEL_SIZE = 16;
    /// After so many refused accesses in a loop, a work-item leaves it.
    MOST_BAD_ACCESSES = 1000;
}

/// The bits that a word of the shadow has for its site and its hash together.
pub(super) const SITE_AND_HASH_BITS: u32 = STAMP_SHIFT as u32 - 4;
