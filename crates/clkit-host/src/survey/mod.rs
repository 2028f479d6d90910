//! Finds the machine's devices, even if a driver crashes or hangs, and chooses among them.

mod address;
mod devices;
mod fallback;
mod list;
mod site;

pub use address::Address;
pub use devices::{Found, Survey};
pub use fallback::{Route, Survivor, blame_listing};
pub use list::{Kind, List, ListedDevice, open};
pub use site::Site;
