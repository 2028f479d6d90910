// Turns sums into elements of C: activation(alpha * sum + beta * C + bias). All of that is computed
// as SUM, and then rounded to OUTPUT once. The host names BIAS and ACTIVATION. Include formats.cl
// first.

#define NO_BIAS 0
#define PER_ROW 1
#define PER_COLUMN 2

#define IDENTITY 0
#define RELU 1
#define GELU 2

#define IS_FUSED (BIAS != NO_BIAS || ACTIVATION != IDENTITY)

// The bias of a part of C. Element i is at first[i * step].
typedef struct {
    global const OUTPUT *first;
    long step;
} Bias;

// BIAS_PARAMETERS follows a kernel's other parameters, and WHOLE_BIAS is their Bias.
#if BIAS == NO_BIAS
#define BIAS_PARAMETERS
#define WHOLE_BIAS ((Bias){0, 0})
#define BIASED(value, bias) (value)
#else
#define BIAS_PARAMETERS , global const OUTPUT *bias_buffer, long bias_first, long bias_step
#define WHOLE_BIAS ((Bias){bias_buffer + bias_first, bias_step})
#define BIASED(value, bias) ((value) + (bias))
#endif

// The bias of the part that starts at this element.
INLINE Bias bias_from(Bias bias, long row, long column) {
    if (BIAS != NO_BIAS) bias.first += (BIAS == PER_ROW ? row : column) * bias.step;
    return bias;
}

INLINE SUM bias_at(Bias bias, long row, long column) {
    return BIAS == NO_BIAS ? 0 : from_output(*bias_from(bias, row, column).first);
}

// Kernels that load each value only once use these. Each is 0 for the other kind of bias. A column
// past the last of `columns` gets the last value, so that the load needs no branch.
INLINE SUM row_bias(Bias bias, int row) { return BIAS == PER_ROW ? bias_at(bias, row, 0) : 0; }

INLINE SUM column_bias(Bias bias, int column, int columns) {
    return BIAS == PER_COLUMN ? bias_at(bias, 0, min(column, columns - 1)) : 0;
}

#define EITHER_BIAS(of_row, of_column) (BIAS == PER_ROW ? (of_row) : (of_column))

#if ACTIVATION == GELU && defined(HAS_PTX)
// The built-in function spends three more instructions on subnormal results.
INLINE float power_of_2(float x) {
    __asm__("ex2.approx.ftz.f32 %0, %0;" : "+f"(x));
    return x;
}
#else
#define power_of_2 exp2
#endif

// TO_NORMAL_TAIL(TYPE, t) replaces t >= 0 by the chance that a standard normal variable exceeds it.
// Each polynomial is fitted for its error relative to that chance plus a floor. For f32 sums it
// gives the logarithm, and falls to minus infinity, so t needs no limit.
#if SUM_BYTES == 8
// With a floor of 1e-3, the error is 5e-17.
#define TO_NORMAL_TAIL(TYPE, t)                                                                    \
    do {                                                                                           \
        TYPE q = 1 - 10 / (t + 5);                                                                 \
        t = exp(-0.5 * t * t) * (0.07691930497500926 + q * (-0.14345755526353704 +                 \
            q * (0.11606881190414016 + q * (-0.08088387692920146 + q * (0.04785535597719507 +      \
            q * (-0.023413873636510023 + q * (8.991506515893848e-3 + q * (-2.3783497990187597e-3 + \
            q * (2.2086236099979996e-4 + q * (1.368145288783064e-4 + q * (-5.690930527405792e-5 +  \
            q * (4.272973629971284e-6 + q * (8.425420883572658e-6 + q * (-1.219891195433642e-6 +   \
            q * (-1.363349806956433e-6 + q * -2.174840048697187e-7)))))))))))))));                 \
    } while (0)
#elif OUTPUT_BYTES == 4
// With a floor of 0.1, the error is 5.2e-8.
#define TO_NORMAL_TAIL(TYPE, t)                                                                    \
    t = power_of_2(-1.0f + t * (-1.1511068f + t * (-0.45919192f + t * (-0.052550737f +             \
                   t * (7.1475348e-3f + t * (-2.0424982e-4f + t * (-1.5741723e-4f +                \
                   t * (3.3182514e-5f + t * -2.3087264e-6f))))))))
#else
// With a floor of 1e-4, the error is 5.2e-5, which is a tenth of the rounding error of f16.
#define TO_NORMAL_TAIL(TYPE, t)                                                                    \
    t = power_of_2(-1.0f + t * (-1.1503004f + t * (-0.46189192f + t * (-0.04984807f +              \
                   t * (6.305131e-3f + t * -3.6994772e-4f)))))
#endif

// ACTIVATE(TYPE, x) replaces x, which is a SUM or a vector of them. NaN stays NaN.
#if ACTIVATION == RELU
#define ACTIVATE(TYPE, x) x = x < (TYPE)0 ? (TYPE)0 : x
#elif ACTIVATION == GELU
// This is x * (1 + erf(x / sqrt(2))) / 2, in a form with no cancellation. The tail is 0 long before
// 64, and that limit keeps an infinite x from giving NaN.
#define ACTIVATE(TYPE, x)                                                                          \
    do {                                                                                           \
        TYPE tail = fabs(x);                                                                       \
        TO_NORMAL_TAIL(TYPE, tail);                                                                \
        x = fmax(x, (TYPE)0) - fmin(fabs(x), (TYPE)64) * tail;                                     \
    } while (0)
#else
#define ACTIVATE(TYPE, x)
#endif

// Sets one element of C. With beta = 0 it is not read, and may hold anything.
INLINE void update(global OUTPUT *c, SUM alpha, SUM sum, SUM beta, SUM bias) {
    SUM value = beta == 0 ? BIASED(alpha * sum, bias)
                          : BIASED(alpha * sum, bias) + beta * from_output(*c);
    ACTIVATE(SUM, value);
    *c = to_output(value);
}

// Sets WIDTH adjacent elements of a row of C in one access, which must be aligned.
#define UPDATE_VECTOR(WIDTH, c, alpha, sums, beta, of_row, of_columns)                             \
    do {                                                                                           \
        global JOIN(OUTPUT, WIDTH) *target = (global JOIN(OUTPUT, WIDTH) *)(c);                    \
        union { JOIN(OUTPUT, WIDTH) all; OUTPUT each[WIDTH]; } stored;                             \
        SUM scaled[WIDTH];                                                                         \
        UNROLLED for (int e = 0; e < WIDTH; e++)                                                   \
            scaled[e] = BIASED((alpha) * (sums)[e], EITHER_BIAS(of_row, (of_columns)[e]));         \
        if ((beta) != 0) {                                                                         \
            stored.all = *target;                                                                  \
            UNROLLED for (int e = 0; e < WIDTH; e++)                                               \
                scaled[e] += (beta) * from_output(stored.each[e]);                                 \
        }                                                                                          \
        UNROLLED for (int e = 0; e < WIDTH; e++) {                                                 \
            ACTIVATE(SUM, scaled[e]);                                                              \
            stored.each[e] = to_output(scaled[e]);                                                 \
        }                                                                                          \
        *target = stored.all;                                                                      \
    } while (0)
