//! The command's end of the channel, as a socket. Its folder keeps other users out.

use std::io;
use std::os::unix::net::{UnixListener, UnixStream};
use std::path::Path;

pub(super) type Connection = UnixStream;

pub(super) struct Listener(UnixListener);

impl Listener {
    pub(super) fn bind(address: &Path) -> io::Result<Self> {
        UnixListener::bind(address).map(Self)
    }

    pub(super) fn accept(&mut self) -> io::Result<Connection> {
        Ok(self.0.accept()?.0)
    }
}
