//! Properties and selection.

use std::collections::HashMap;
use std::process::Command;

use clkit::{Code, Context, Device, DeviceType, ErrorKind, Platform, Result, Selector};
use clkit_testing::*;

use crate::{assert_refused, kernel, run};

/// What `clinfo` says of the first device of `library`.
fn clinfo(library: &str) -> HashMap<String, String> {
    let output =
        Command::new("clinfo").arg("--raw").env("OCL_ICD_VENDORS", library).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    let entry = |line: &str| {
        let (name, value) = line.split_once("/0]")?.1.trim().split_once(' ')?;
        Some((name.to_owned(), value.trim().to_owned()))
    };
    text.lines().filter_map(entry).collect()
}

#[test]
fn properties_agree_with_clinfo() -> Result<()> {
    for library in [POCL, RUSTICL, OCLGRIND] {
        let (device, theirs) = (device_of(library), clinfo(library));
        macro_rules! same {
            ($($getter:ident)*) => {$(
                let name = format!("CL_DEVICE_{}", stringify!($getter).to_uppercase());
                let ours = device.$getter()?.to_string().replace("true", "CL_TRUE").replace("false", "CL_FALSE");
                assert_eq!(ours, theirs[&name], "{name} of {library}");
            )*};
        }
        same!(vendor profile opencl_c_version max_compute_units max_work_group_size address_bits
            local_mem_size image_support endian_little max_parameter_size mem_base_addr_align
            preferred_vector_width_float native_vector_width_char printf_buffer_size
            host_unified_memory linker_available partition_max_sub_devices max_constant_args);
        let words = |name: &str| theirs[name].split_whitespace().collect::<Vec<_>>();
        assert_eq!(device.name(), theirs["CL_DEVICE_NAME"]);
        assert_eq!(device.extensions()?, words("CL_DEVICE_EXTENSIONS"));
        let sizes: Vec<_> = device.max_work_item_sizes()?.iter().map(usize::to_string).collect();
        assert_eq!(sizes, words("CL_DEVICE_MAX_WORK_ITEM_SIZES"));
        let sorted = |text: &str| {
            text.split(" | ").map(str::to_owned).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!(
            sorted(&format!("{:?}", device.single_fp_config()?)),
            sorted(&theirs["CL_DEVICE_SINGLE_FP_CONFIG"].replace("CL_FP_", ""))
        );
        assert_eq!(
            sorted(&format!("{:?}", device.device_type())),
            sorted(&theirs["CL_DEVICE_TYPE"].replace("CL_DEVICE_TYPE_", ""))
        );
    }
    Ok(())
}

#[test]
fn structured_properties_decode() -> Result<()> {
    use clkit::property::{LocalMemoryType, Partition};

    let device = device_of(POCL);
    assert_eq!(device.numeric_version()?, device.version());
    let versioned: Vec<_> =
        device.extensions_with_version()?.into_iter().map(|entry| entry.name).collect();
    assert!(versioned.contains(&"cl_khr_fp64".to_owned()), "{versioned:?}");
    assert!(device.has_extension("cl_khr_fp64")? && !device.has_extension("cl_khr_fp")?);
    assert!(device.partition_properties()?.contains(&Partition::Equally));
    assert_eq!((device.partition_type()?, device.parent_device()?), (None, None));
    assert_eq!(device.local_mem_type()?, LocalMemoryType::Global);
    assert!(device.platform().extensions()?.contains(&"cl_khr_icd".to_owned()));
    Ok(())
}

#[test]
fn the_best_device_is_found_among_bad_ones() -> Result<()> {
    if !is_own_process() {
        let vendors = Vendors::empty()
            .with("pocl", POCL)
            .with("rusticl", RUSTICL)
            .with("clover", CLOVER)
            .with("oclgrind", OCLGRIND)
            .with_fake("busy", &["AVAILABLE=0", "UNITS=99"])
            .with_fake("uncompiled", &["COMPILER=0", "UNITS=99"])
            .with_fake("failing", &["LISTING_STATUS=CL_OUT_OF_HOST_MEMORY"])
            .with_fake("integrated", &["UNIFIED=1", "UNITS=50"])
            .with_fake("small", &[])
            .with_fake("large", &["UNITS=2"]);
        let name = "devices::the_best_device_is_found_among_bad_ones";
        in_own_process(own_process(&[], name).env("OCL_ICD_VENDORS", vendors.path()));
        return Ok(());
    }
    assert_eq!(Platform::all()?.len(), 10);
    let mut usable: Vec<_> = Device::all()?.into_iter().filter(Device::is_usable).collect();
    usable.sort_by_key(|device| std::cmp::Reverse(device.score()));
    let order: Vec<_> = usable.iter().map(|device| device.platform().name()).collect();
    let gpus = ["large platform", "small platform", "integrated platform"];
    assert_eq!(order, [gpus, ["Portable Computing Language", "rusticl", "Oclgrind"]].concat());
    assert_eq!(Device::best()?, usable[0]);

    let pocl = &usable[3];
    for text in ["cpu", " CPU ", "pocl", "portable COMP", &pocl.index().to_string()] {
        assert_eq!(&Device::select(&Selector::parse(text))?, pocl, "{text}");
    }
    let fake_gpu =
        Selector::any().device_type(DeviceType::GPU | DeviceType::CUSTOM).vendor("fake sil");
    assert_eq!(Device::select(&fake_gpu.clone().name("SMALL"))?, usable[1]);
    let listing = [
        "name `busy`",
        "busy platform): unavailable",
        "`Clover` has no device",
        "failing platform",
        pocl.name(),
    ];
    assert_refused(Device::select(&fake_gpu.name("busy")), Code::CL_DEVICE_NOT_FOUND, &listing);

    assert_eq!(Context::from_type(DeviceType::CPU)?.devices(), std::slice::from_ref(pocl));
    assert_refused(Context::from_devices(&usable[3..5]), Code::CL_INVALID_DEVICE, &["rusticl"]);
    assert_refused(Context::from_devices(&[]), Code::CL_INVALID_VALUE, &["no device"]);
    assert_refused(
        Context::new(pocl)?.queue_on(&usable[4]),
        Code::CL_INVALID_DEVICE,
        &["llvmpipe"],
    );
    assert_refused(
        Context::new(&usable[0]),
        Code::CL_OUT_OF_RESOURCES,
        &["clCreateContext", "`large`"],
    );
    Ok(())
}

#[test]
fn the_environment_narrows_the_best_device() {
    if is_own_process() {
        return match Device::best() {
            Ok(device) => eprint!("{}", device.platform().name()),
            Err(error) => eprint!("{:?}: {error}", error.kind()),
        };
    }
    let vendors = Vendors::empty().with("pocl", POCL).with("rusticl", RUSTICL);
    let best = |wanted| {
        let mut command = own_process(&[], "devices::the_environment_narrows_the_best_device");
        in_own_process(command.env("OCL_ICD_VENDORS", vendors.path()).env("CLKIT_DEVICE", wanted))
    };
    assert_eq!(best(""), "Portable Computing Language");
    assert_eq!(best("LLVMpipe"), "rusticl");
    assert_mentions(
        best("gpu"),
        &[&format!("{:?}", ErrorKind::NoDevice), "CLKIT_DEVICE is set to `gpu`", "llvmpipe"],
    );
}

#[test]
fn a_context_spans_several_devices() -> Result<()> {
    if !is_own_process() {
        let mut command = own_process(&[], "devices::a_context_spans_several_devices");
        in_own_process(command.env("OCL_ICD_VENDORS", POCL).env("POCL_DEVICES", "pthread pthread"));
        return Ok(());
    }
    let context = Context::from_type(DeviceType::CPU)?;
    assert_eq!(context.devices(), Device::all()?);
    assert_eq!(context.devices().len(), 2);
    let k = kernel(
        &context,
        "typedef int digit; kernel void k(global int *x, digit s) { *x = *x * 10 + s; }",
    )?;
    let mut x = context.buffer::<i32>(1)?;
    for (step, device) in (1..).zip(context.devices()) {
        let queue = context.queue_on(device)?;
        assert_eq!(queue.device(), device);
        run(&queue, &k, (&mut x, step))?;
    }
    assert_eq!(context.queue()?.read(&x)?, [12]);
    Ok(())
}
