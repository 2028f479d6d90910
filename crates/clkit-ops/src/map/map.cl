// Sets each element of a matrix to the value of an expression.
//
// Each row is cut into `row_vectors` vectors of WIDTH elements, and a work-item takes RUN of them.
// A place holds an operand's offset, and its steps to the next row and to the next column.
//
// The host writes `expression.cl`. It defines INPUTS, which lists the arrays and the scalars, and
// `evaluate`, which takes a vector of each.

#include "prelude.cl"
#include "wide.cl"
#include "expression.cl"

#define PLACE(name) long name##_offset, long name##_row_step, long name##_step
#define AT(name) (name##_offset + (long)row * name##_row_step + (long)column * name##_step)

#define ARRAY_PARAMETERS(T, name, spacing) , global const T *name##_buffer, PLACE(name)
#define SCALAR_PARAMETER(T, name) , T name##_value
#define READ_ARRAY(T, name, spacing) \
    WIDE(T) name;                    \
    LOAD(T, name, spacing, name##_buffer + AT(name), name##_step, count, 0)
#define READ_SCALAR(T, name) WIDE(T) name = (WIDE(T))(name##_value);

kernel void map(ulong first_group, ulong rows, ulong columns, ulong row_vectors,
                global OUTPUT *output, PLACE(output) INPUTS(ARRAY_PARAMETERS, SCALAR_PARAMETER)) {
    ulong first = (first_group * get_local_size(0) + get_global_id(0)) * RUN;
    ulong row = first < row_vectors ? 0 : first / row_vectors;
    ulong column = (first - row * row_vectors) * WIDTH;
    for (int done = 0; done < RUN && row < rows; done++) {
        int count = MIN(columns - column, WIDTH);
        // All reads come before the write, so an input may be the output.
        INPUTS(READ_ARRAY, READ_SCALAR)
        WIDE(OUTPUT) result = evaluate(ARGUMENTS);
        STORE(OUTPUT, result, OUTPUT_SPACING, output + AT(output), output_step, count)
        column += WIDTH;
        if (column >= columns) {
            column = 0;
            row++;
        }
    }
}
