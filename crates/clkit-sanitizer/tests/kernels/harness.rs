//! Launches a kernel or its twin with arguments that are chosen by the parameters' names.

use std::ptr::null_mut;
use std::rc::Rc;

use clkit::{Access, Addressing, Context, ImageFormat};
use clkit_lang::options_without_macros;
use clkit_sanitizer::{
    Argument, Check, Device, Finding, Gap, Launch, LocalDevice, Outcome, Range, Sanitizer, Source,
    Written,
};
use clkit_testing::{OCLGRIND, device_of, drivers};

pub(crate) const ALL_CHECKS: &[Check] =
    &[Check::Bounds, Check::Races, Check::Uninit, Check::Barriers];

/// The usual number of work-items, and of `int`s in each buffer.
const COUNT: usize = 64;

/// Runs `test` on each driver but Oclgrind, which has checks of its own.
pub(crate) fn on_each_device(test: impl Fn(&mut Bench)) {
    for library in drivers().iter().filter(|it| it.as_os_str() != OCLGRIND) {
        // Shown only if the test fails.
        println!("on {}", library.display());
        test(&mut Bench::new(Context::new(&device_of(library)).unwrap()));
    }
}

pub(crate) fn source(text: &str) -> Source {
    Source { name: "k.cl".into(), text: text.into(), ..Source::default() }
}

pub(crate) struct Bench {
    pub(crate) context: Context,
    pub(crate) device: LocalDevice,
    pub(crate) sanitizer: Sanitizer,
    pub(crate) range: Range,
    /// The number of `int`s in each buffer.
    pub(crate) count: usize,
}

/// What a twin has done.
#[derive(Debug)]
pub(crate) struct Checked {
    pub(crate) findings: Vec<Finding>,
    pub(crate) gaps: Vec<Gap>,
    pub(crate) out: Vec<i32>,
}

/// The arguments of one launch.
struct Arguments {
    list: Vec<Argument>,
    written: Written,
    out: clkit::Buffer<i32>,
    queue: clkit::Queue,
    _alive: Vec<Box<dyn std::any::Any>>,
}

impl Bench {
    pub(crate) fn new(context: Context) -> Self {
        // SAFETY: all handles come from this context, and only correct kernels run without checks.
        let device = unsafe { LocalDevice::new(&context.queue().unwrap()) }.unwrap();
        let range = Range { offset: Vec::new(), global: vec![COUNT as u64], local: vec![16] };
        Self { context, device, sanitizer: Sanitizer::new(ALL_CHECKS), range, count: COUNT }
    }

    /// Runs the twin of a kernel. The error is the reason why it did not run.
    pub(crate) fn check(&mut self, sources: &[Source], kernel: &str) -> Result<Checked, String> {
        let mut arguments = self.arguments(&sources[0], kernel).unwrap();
        let (program, range) = (&Rc::from(sources), &self.range);
        let launch = Launch { program, kernel, arguments: &arguments.list, range };
        match self.sanitizer.launch(&mut self.device, &mut arguments.written, &launch).unwrap() {
            Outcome::Ran { findings, gaps } => {
                Ok(Checked { findings, gaps, out: arguments.read_out() })
            }
            Outcome::NotRun(reason) => Err(reason.english()),
        }
    }

    /// Runs a kernel as it is, and returns `out`.
    pub(crate) fn run(&mut self, source: &Source, kernel: &str) -> Vec<i32> {
        let arguments = self.arguments(source, kernel).unwrap();
        let options = options_without_macros(&source.options);
        let built =
            self.device.build(std::slice::from_ref(&source.text), &options, kernel).unwrap();
        let values = Vec::from_iter(arguments.list.iter().map(Argument::as_value));
        self.device.launch(built, &values, &self.range).unwrap();
        self.device.release_kernel(built);
        arguments.read_out()
    }

    fn arguments(&mut self, source: &Source, kernel: &str) -> clkit::Result<Arguments> {
        let (context, numbers) = (&self.context, Vec::from_iter(0..self.count as i32));
        let (out, mut written) = (context.buffer::<i32>(self.count)?, Written::default());
        let (mut list, mut alive) = (Vec::new(), Vec::<Box<dyn std::any::Any>>::new());
        for name in parameter_names(&source.text, kernel) {
            let name = name.trim_end_matches(char::is_numeric);
            let buffer = |access| context.buffer_builder().access(access).copy_of(&numbers);
            let mut keep = |buffer: clkit::Buffer<i32>| {
                let argument = Argument::buffer(&buffer);
                alive.push(Box::new(buffer));
                argument
            };
            let argument = match name {
                "out" | "same_as_out" => Argument::buffer(&out)?,
                "in" | "other" | "fresh" | "table" => keep(buffer(Access::ReadWrite)?)?,
                "blank" => keep(blank_buffer(context, self.count)?)?,
                "zeros" => keep(context.buffer(self.count)?)?,
                "read_only_ints" => keep(buffer(Access::ReadOnly)?)?,
                "write_only_ints" => keep(buffer(Access::WriteOnly)?)?,
                "none" => Argument::Null,
                "scratch" => Argument::Local(16 * 4),
                "tile" => Argument::Local(self.range.local.iter().product::<u64>() * 4),
                "n" => Argument::value(self.count as i32),
                "picture" | "canvas" => {
                    let pixels = Vec::from_iter(numbers.iter().map(|&it| [it as u8; 4]));
                    let image = context.image_from(ImageFormat::RGBA_UNORM8, [8, 8], &pixels)?;
                    let argument = Argument::image(&image);
                    alive.push(Box::new(image));
                    argument
                }
                "unsafe_sampler" => {
                    let sampler = context.sampler_builder().addressing(Addressing::None).build()?;
                    let argument = Argument::sampler(&sampler);
                    alive.push(Box::new(sampler));
                    argument
                }
                _ => panic!("no argument is called `{name}`"),
            };
            if let ("fresh" | "blank", Argument::Buffer(buffer)) = (name, &argument) {
                written.create(buffer.root, buffer.size);
            }
            list.push(argument);
        }
        Ok(Arguments { list, written, out, queue: context.queue()?, _alive: alive })
    }
}

impl Arguments {
    fn read_out(&self) -> Vec<i32> {
        self.queue.read(&self.out).unwrap()
    }
}

/// A buffer that even the driver knows to be unwritten. The library gives its own buffers a value.
fn blank_buffer(context: &Context, len: usize) -> clkit::Result<clkit::Buffer<i32>> {
    let platform = context.device().platform();
    let address = |function: &clkit_sys::Function| {
        platform.function_address(function.name).map_or(null_mut(), |it| it.as_ptr())
    };
    // SAFETY: these are the platform's own functions. `from_raw` retains the new buffer.
    unsafe {
        let api = clkit_sys::Api::resolve(address);
        let raw = api.clCreateBuffer(context.as_raw(), 0, 4 * len, null_mut(), null_mut()).unwrap();
        let buffer = clkit::Buffer::from_raw(context, raw);
        api.clReleaseMemObject(raw).unwrap();
        buffer
    }
}

fn parameter_names<'a>(text: &'a str, kernel: &str) -> impl Iterator<Item = &'a str> {
    let (_, rest) =
        text.split_once(&format!("kernel void {kernel}(")).expect("the kernel is defined");
    let list = rest.split(')').next().unwrap_or_default().split(',');
    list.filter_map(|parameter| parameter.rsplit([' ', '*']).next())
}
