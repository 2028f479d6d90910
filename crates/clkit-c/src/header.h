/* The operations of clkit, on your own OpenCL queue and buffers.
 *
 * This file is generated. To change it, edit the crate's `src` folder, and run:
 *     UPDATE_DOCS=1 cargo test -p clkit-c --lib
 *
 * - A function returns CL_SUCCESS or an OpenCL error code. clkit_last_error explains the error.
 * - An operation ends as clEnqueue* calls do, and returns without waiting for the device. Its event
 *   marks the end of several commands, so it cannot time them. You must release the event.
 * - Offsets, increments, strides and leading dimensions count elements.
 * - As in BLAS, a vector with a negative increment starts at its highest index, and its offset is
 *   still that of its lowest index.
 * - Any size may be 0. The buffer of an operand with no elements may be NULL.
 * - Operands may be parts of one buffer. An output must not share elements with another operand,
 *   unless the function says so.
 * - Any thread may call any function.
 * - The first call of each kind compiles a kernel, which is kept until clkit_release_context.
 */

#ifndef CLKIT_H
#define CLKIT_H

#include <stddef.h>

#ifdef __APPLE__
#include <OpenCL/cl.h>
#else
#include <CL/cl.h>
#endif

#define CLKIT_VERSION "@VERSION@"
#define CLKIT_VERSION_MAJOR @MAJOR@
#define CLKIT_VERSION_MINOR @MINOR@

#ifdef __cplusplus
extern "C" {
#endif

/* The CLKIT_VERSION of the library that is running. A later one has all that this header has. */
const char *clkit_version(void);

/* This thread's last failure, in words, or "" if there was none. The text is valid until this
 * thread's next failure. */
const char *clkit_last_error(void);

@ITEMS@
#ifdef __cplusplus
}
#endif

#endif
