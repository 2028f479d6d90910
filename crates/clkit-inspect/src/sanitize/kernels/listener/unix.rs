//! The command's end of the channel, as a socket.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

pub(super) type Connection = UnixStream;

pub(super) struct Listener(UnixListener);

impl Listener {
    pub(super) fn bind(address: &Path) -> io::Result<Self> {
        let listener = UnixListener::bind(address)?;
        fs::set_permissions(address, Permissions::from_mode(0o600))?;
        Ok(Self(listener))
    }

    pub(super) fn accept(&mut self) -> io::Result<Connection> {
        Ok(self.0.accept()?.0)
    }
}
