// An f32 as the sum of three bf16: each holds 8 of its 24 bits, and they share its range.

#define PARTS 3

// Parts i and j give 2^-8(i + j) of the whole product. If i + j > 2, that is too small for an f32.
//
// Units round their sums toward zero, which over a long k would add up to a bias. So each slab
// starts from 0, with the smallest products first, and the slabs are added up in ordinary f32.
#define FOR_EACH_PRODUCT_OF_PARTS(i, j, step)                                                      \
    UNROLLED for (int order = PARTS - 1; order >= 0; order--)                                      \
        UNROLLED for (int i = 0; i < PARTS; i++)                                                   \
            UNROLLED for (int step = 0, j = order - i; step < STEPS; step++) if (j >= 0)
#define IS_FIRST_PRODUCT(i, j, step) (i == 0 && j == PARTS - 1 && step == 0)

// Records whether any value could not be split correctly.
typedef struct {
    // Infinity times a part that is 0 would give NaN. So would products of parts that overflow with
    // opposite signs. With values below 2^60, a slab's products cannot overflow.
    bool is_too_large;
    // The low half is not 0 if some value was so close to 0 that its last part does not fit a bf16.
    uint last_parts;
} Watch;

INLINE bool has_met_unfit(const Watch *watch) {
    return watch->is_too_large || (watch->last_parts & 0xffff) != 0;
}

// Rounds to nearest, so that the products of small parts that are left out have no bias.
INLINE float leading_part(float x) { return as_float((as_uint(x) + 0x8000) & 0xffff0000); }

// Each part is an f32 whose high half is the bf16. The subtractions are exact.
INLINE void split(float x, float parts[PARTS], Watch *watch) {
    parts[0] = leading_part(x);
    float rest = x - parts[0];
    parts[1] = leading_part(rest);
    parts[2] = rest - parts[1];
    watch->is_too_large |= !(fabs(x) < 0x1p60f);
    watch->last_parts |= as_uint(parts[2]);
}

INLINE uint high_halves(float first, float second) {
    return as_uint((ushort2)(as_ushort2(first).y, as_ushort2(second).y));
}
