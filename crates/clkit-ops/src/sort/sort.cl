// One pass of a radix sort: a stable sort by the digit of 8 bits that starts at bit `shift`.
//
// `count_digits` fills a table with a row for each digit and a column for each tile. The host scans
// the table. Each cell then holds the position of the tile's first key with that digit, and
// `scatter` moves the keys there. POSITION is an unsigned type that can hold twice the length.
//
// If VALUE is defined, a value moves with each key. It is an unsigned integer of the values' size.

#include "tiles.cl"
#include "order.cl"

#define DIGITS 256
#define CELL_OF(digit, tile) ((ulong)(digit) * get_num_groups(0) + (tile))

INLINE uint digit_of(KEY key, uint shift) { return (uint)(ordinal(key) >> shift) % DIGITS; }

// An argsort reads no values in its first pass, because each value is its own index. It writes no
// keys in its last pass.
//
// `scatter` compares each position with `len`. Otherwise a key that another thread changes between
// the two kernels could be written outside the array.
#ifdef VALUE
#define VALUE_PARAMETERS , global const VALUE *values, ulong values_first, uint reads_values, \
                         global VALUE *moved_values, ulong moved_values_first
#define VALUE_AT(i) (reads_values ? values[values_first + (i)] : (VALUE)(i))
#else
#define VALUE_PARAMETERS
#endif

#define COUNT_PARAMETERS global const KEY *keys, ulong keys_first, ulong len, uint shift, \
                         global POSITION *table
#define SCATTER_PARAMETERS global const KEY *keys, ulong keys_first, ulong len, uint shift, \
                           global const POSITION *table, uint writes_keys, \
                           global KEY *moved_keys, ulong moved_keys_first VALUE_PARAMETERS

#if GROUP == 1
#include "serial.cl"
#else
#include "parallel.cl"
#endif
