//! Times the rewriting of a large program.

use std::rc::Rc;
use std::time::{Duration, Instant};

use clkit::Context;
use clkit_host::message::Message;
use clkit_sanitizer::{
    Argument, Device, DeviceError, Handle, Launch, Limits, LocalDevice, Range, Sanitizer, Source,
    Value, Written,
};

use crate::{ALL_CHECKS, Fallible, median};

const KERNEL: &str = "large";

/// A helper function of 20 lines.
const STEP: &str = "\
float NAME(global const float *in, local float *tile, int i) {
    float window[4], sum = 0;
    int l = get_local_id(0);
    for (int k = 0; k < 4; k++) {
        window[k] = in[(i + k) % 256];
        sum += window[k] * SCALE(k);
    }
    float4 v = vload4(0, window);
    v.xy += v.wz;
    if (sum > 3) {
        sum = fmax(v.x, v.y);
    }
    tile[l] = sum;
    barrier(CLK_LOCAL_MEM_FENCE);
    Pair pair = {tile[63 - l], i};
    barrier(CLK_LOCAL_MEM_FENCE);
    sum -= pair.value * pair.index;
    sum += dot(v, (float4)(1, 2, 3, 4));
    return sum;
}
";

/// A program of over 10,000 lines, all of which its kernel reaches.
fn program() -> String {
    let names = (0..480).map(|number| format!("step{number}"));
    let steps = String::from_iter(names.clone().map(|name| STEP.replace("NAME", &name)));
    let calls = String::from_iter(names.map(|name| format!("    sum += {name}(in, tile, i);\n")));
    format!(
        "#define SCALE(k) (0.5f * (k))
typedef struct {{ float value; int index; }} Pair;
{steps}kernel void {KERNEL}(global const float *in, global float *out) {{
    local float tile[64];
    int i = get_global_id(0);
    float sum = 0;
{calls}    out[i] = sum;
}}"
    )
}

pub(crate) fn measure(context: &Context) -> Fallible<()> {
    let source = Source { name: "large.cl".into(), text: program(), ..Source::default() };
    let lines = source.text.lines().count();
    let buffers = [context.buffer::<f32>(256)?, context.buffer(256)?];
    let arguments = &[Argument::buffer(&buffers[0])?, Argument::buffer(&buffers[1])?];
    let range = &Range { offset: Vec::new(), global: vec![256], local: vec![64] };
    let launch = Launch { program: &Rc::from([source]), kernel: KERNEL, arguments, range };
    let mut times = Vec::new();
    for _ in 0..5 {
        // SAFETY: all handles come from this context, and only the sanitizer's own kernel runs.
        let inner = unsafe { LocalDevice::new(&context.queue()?) }?;
        let mut device = Stopwatch { inner, start: Instant::now(), twin_ready: None };
        let outcome =
            Sanitizer::new(ALL_CHECKS).launch(&mut device, &mut Written::default(), &launch)?;
        let time = device.twin_ready.ok_or_else(|| format!("no twin was made: {outcome:?}"))?;
        times.push(time.as_secs_f64());
    }
    println!("Rewriting {lines} lines with all checks: {:.3} s", median(times));
    Ok(())
}

/// A device that notes when it gets the twin's text, and does not compile that.
struct Stopwatch {
    inner: LocalDevice,
    /// It moves forward while the driver compiles the probe of its macros.
    start: Instant,
    twin_ready: Option<Duration>,
}

impl Stopwatch {
    fn paused<T>(&mut self, work: impl FnOnce(&mut LocalDevice) -> T) -> T {
        let pause = Instant::now();
        let result = work(&mut self.inner);
        self.start += pause.elapsed();
        result
    }
}

type Done<T = ()> = Result<T, DeviceError>;

impl Device for Stopwatch {
    fn build(&mut self, units: &[String], options: &str, name: &str) -> Done<Handle> {
        if name == KERNEL {
            self.twin_ready = Some(self.start.elapsed());
            return Err(DeviceError(Message::verbatim("the benchmark stops here")));
        }
        self.paused(|device| device.build(units, options, name))
    }

    fn run_task(&mut self, kernel: Handle, buffer: Handle) -> Done {
        // PoCL compiles a kernel at its first launch.
        self.paused(|device| device.run_task(kernel, buffer))
    }

    fn limits(&self) -> Limits {
        self.inner.limits()
    }

    fn release_kernel(&mut self, kernel: Handle) {
        self.inner.release_kernel(kernel);
    }

    fn allocate(&mut self, size: u64) -> Done<Handle> {
        self.inner.allocate(size)
    }

    fn release(&mut self, buffer: Handle) {
        self.inner.release(buffer);
    }

    fn fill(&mut self, buffer: Handle, offset: u64, size: u64, byte: u8) -> Done {
        self.inner.fill(buffer, offset, size, byte)
    }

    fn copy(&mut self, from: (Handle, u64), to: (Handle, u64), size: u64) -> Done {
        self.inner.copy(from, to, size)
    }

    fn write(&mut self, buffer: Handle, bytes: &[u8]) -> Done {
        self.inner.write(buffer, bytes)
    }

    fn read(&mut self, buffer: Handle, size: u64) -> Done<Vec<u8>> {
        self.inner.read(buffer, size)
    }

    fn launch(&mut self, kernel: Handle, arguments: &[Value], range: &Range) -> Done {
        self.inner.launch(kernel, arguments, range)
    }
}
