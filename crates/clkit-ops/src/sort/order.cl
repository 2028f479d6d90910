// The order of keys. KEY is an unsigned integer that holds a key's bits. The host defines
// IS_SIGNED, and INFINITY_BITS for floats. Only integer instructions are used, so the order is
// exact on a device that flushes tiny floats to zero, and on one that lacks the float type.

#define SIGN ((KEY)((KEY)1 << (8 * sizeof(KEY) - 1)))
#define ALL_ONES ((KEY) ~(KEY)0)
// No key comes after this one. As a float, it is a NaN.
#define LAST_KEY (IS_SIGNED ? (KEY)~SIGN : ALL_ONES)

// A number that compares as the key does. Both zeros give the same number, and every NaN gives the
// largest one.
INLINE KEY ordinal(KEY key) {
#ifdef INFINITY_BITS
    KEY size = key & (KEY)~SIGN;
    return size > INFINITY_BITS ? ALL_ONES : (KEY)(key & SIGN ? SIGN - size : SIGN + size);
#else
    return IS_SIGNED ? (KEY)(key ^ SIGN) : key;
#endif
}
