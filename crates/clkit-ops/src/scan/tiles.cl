// Each work-group takes one tile of an array. It has GROUP work-items, with ITEMS elements each.
// GROUP is a power of two. It is 1 on a CPU.

#include "prelude.cl"

#define TILE (GROUP * ITEMS)
#define ITEM ((uint)get_local_id(0))
#define TILE_KERNEL kernel __attribute__((reqd_work_group_size(GROUP, 1, 1)))

// Element i of a vector. `x` points to element 0, and `x_stride` may be negative.
#define AT(x, i) x[(long)(i) * x##_stride]

// The number of elements in a tile, which is TILE in all but the last one.
INLINE uint tile_len(ulong len, long tile) { return (uint)MIN(len - tile * TILE, TILE); }

// Work-groups tend to start in order. A kernel that reads an array for the second time takes the
// tiles from the end, because those may still be in the cache.
INLINE long tile_from_end(void) { return get_num_groups(0) - 1 - get_group_id(0); }
