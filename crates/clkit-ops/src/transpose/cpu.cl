// Moves a matrix on a CPU. The source has `lines` runs of `length` adjacent elements. Every
// work-group is one work-item, which takes a patch of 2^shift elements in each of PATCH >> shift
// lines.

#include <prelude.cl>

#if SIDE > 1
#define VECTOR JOIN(ELEMENT, SIDE)

// Transposes a square of SIDE x SIDE elements in registers. Each round moves the lowest bit of an
// element's place to the top of its line's number.
INLINE void turn_square(global const ELEMENT *from, ulong from_stride, global ELEMENT *to,
                        ulong to_stride) {
    VECTOR now[SIDE], next[SIDE];
    UNROLLED for (int i = 0; i < SIDE; i++) now[i] = JOIN(vload, SIDE)(0, from + i * from_stride);
    UNROLLED for (int done = 1; done < SIDE; done *= 2) {
        UNROLLED for (int i = 0; i < SIDE / 2; i++) {
            next[i] = (VECTOR)(now[2 * i].even, now[2 * i + 1].even);
            next[i + SIDE / 2] = (VECTOR)(now[2 * i].odd, now[2 * i + 1].odd);
        }
        UNROLLED for (int i = 0; i < SIDE; i++) now[i] = next[i];
    }
    UNROLLED for (int i = 0; i < SIDE; i++) JOIN(vstore, SIDE)(now[i], 0, to + i * to_stride);
}
#endif

kernel void copy_patches(ulong lines, ulong length, uint shift,
                         global const ELEMENT *restrict from, ulong from_offset, ulong from_stride,
                         ulong from_step,
                         global ELEMENT *restrict to, ulong to_offset, ulong to_stride,
                         ulong to_step) {
    ulong across = ((length - 1) >> shift) + 1, group = get_group_id(0);
    ulong top = group / across * (PATCH >> shift), left = (group % across) << shift;
    int height = min(lines - top, (ulong)(PATCH >> shift));
    int width = min(length - left, (ulong)1 << shift);
    from += from_offset + top * from_stride + left * from_step;
    to += to_offset + top * to_stride + left * to_step;

    // Whole squares come first, and the edges are copied one element at a time.
    int square_height = 0, square_width = 0;
#if SIDE > 1
    if (from_step == 1 && to_stride == 1) {
        square_height = height / SIDE * SIDE;
        square_width = width / SIDE * SIDE;
        for (int place = 0; place < square_width; place += SIDE)
            for (int line = 0; line < square_height; line += SIDE)
                turn_square(from + line * from_stride + place, from_stride,
                            to + place * to_step + line, to_step);
    }
#endif
    for (int line = 0; line < height; line++)
        for (int place = line < square_height ? square_width : 0; place < width; place++)
            to[line * to_stride + place * to_step] = from[line * from_stride + place * from_step];
}
