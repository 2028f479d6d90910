//! Checks the servers that PoCL is told to use, because PoCL does not say why it cannot use one.

use std::io;
use std::net::TcpStream;
use std::sync::mpsc;
use std::time::Duration;

use clkit_host::isolate::each_at_once;
use clkit_spec::pocl_remote::{self, Server};

use crate::snapshot::{Reach, RemoteServer, Snapshot};

const TIME_TO_CONNECT: Duration = Duration::from_secs(2);

/// No server is contacted unless PoCL has failed before it had a device.
pub(super) fn examine(snapshot: &Snapshot) -> Vec<RemoteServer> {
    if !snapshot.drivers.values().any(|driver| driver.is_pocl_without_device()) {
        return Vec::new();
    }
    let servers = pocl_remote::servers(|name| snapshot.variable(name).map(str::to_owned));
    let servers = each_at_once(&servers, |Server { variable, address }| {
        let reach = match address {
            None => Reach::Unnamed,
            // A virtual socket has no address that TCP could reach.
            Some(address) if address.starts_with("vsock:") => return None,
            Some(address) => match connect(address.clone()) {
                Ok(()) => Reach::Connected,
                Err(error) => Reach::Failed(error.to_string()),
            },
        };
        let (variable, address) = (variable.clone(), address.clone().unwrap_or_default());
        Some(RemoteServer { variable, address, reach })
    });
    servers.into_iter().flatten().collect()
}

fn connect(address: String) -> io::Result<()> {
    let (sender, outcome) = mpsc::channel();
    // The look-up of a name has no time limit, so it gets a thread that can be left behind.
    std::thread::spawn(move || sender.send(TcpStream::connect(address).map(drop)));
    outcome.recv_timeout(TIME_TO_CONNECT).unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
}
