//! Lists the devices, and chooses one: `cargo run --example select_device -- gpu`.
//!
//! The argument is `P:D`, `gpu`, `cpu`, or part of a device's, platform's or vendor's name.

use clkit::{Device, Selector};

fn main() -> clkit::Result<()> {
    for device in Device::all()? {
        let (units, mib) = (device.max_compute_units()?, device.global_mem_size()? >> 20);
        let doubles = if device.has_extension("cl_khr_fp64")? { ", doubles" } else { "" };
        println!("{} {}: {units} compute units, {mib} MiB{doubles}", device.index(), device.name());
    }
    let chosen = match std::env::args().nth(1) {
        Some(text) => Device::select(&Selector::parse(&text))?,
        None => Device::best()?,
    };
    println!("chose {} on {}", chosen.name(), chosen.platform().name());
    Ok(())
}
