//! Temporary folders that do not pile up, even if clkit is killed.
//!
//! The owner of such a folder holds a lock on a file in it, and the system releases the lock when
//! the owner dies. So a later run can tell that the folder is abandoned, and remove it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

const PREFIX: &str = ".clkit-scratch-";
const RANDOM_CHARACTERS: usize = 6;
const LOCK: &str = ".lock";

/// A temporary folder. Dropping this removes the folder and its content.
#[derive(Debug)]
pub struct ScratchFolder {
    path: PathBuf,
    lock: Option<File>,
}

impl ScratchFolder {
    /// Makes a folder in the system's temporary folder.
    pub fn new() -> io::Result<Self> {
        Self::inside(&std::env::temp_dir())
    }

    /// Like [`Self::new`], but other users cannot look into it. Windows has a temporary folder for each user.
    pub fn private() -> io::Result<Self> {
        let folder = Self::new()?;
        #[cfg(unix)]
        fs::set_permissions(&folder.path, std::os::unix::fs::PermissionsExt::from_mode(0o700))?;
        Ok(folder)
    }

    /// Makes a folder in `parent`, and removes the abandoned ones there.
    pub fn inside(parent: &Path) -> io::Result<Self> {
        remove_abandoned(parent);
        let mut builder = tempfile::Builder::new();
        builder.prefix(PREFIX).rand_bytes(RANDOM_CHARACTERS);
        // Until the folder is locked, another clkit may take it for abandoned and remove it.
        loop {
            let mut folder = Self { path: builder.tempdir_in(parent)?.keep(), lock: None };
            let lock = match File::create_new(folder.path.join(LOCK)) {
                Err(_) if !folder.path.exists() => continue,
                lock => lock?,
            };
            // Some network file systems have no locks. No folder is taken for abandoned there.
            let _ = fs4::FileExt::lock(&lock);
            folder.lock = Some(lock);
            if folder.path.join(LOCK).exists() {
                return Ok(folder);
            }
        }
    }

    /// Where the folder is.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

impl Drop for ScratchFolder {
    fn drop(&mut self) {
        // Windows and NFS cannot remove a folder that has an open file.
        self.lock = None;
        let _ = fs::remove_dir_all(&self.path);
    }
}

/// Removes the scratch folders in `parent` whose owners have died.
pub(crate) fn remove_abandoned(parent: &Path) {
    for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.as_encoded_bytes().strip_prefix(PREFIX.as_bytes());
        if random.is_some_and(|random| random.len() == RANDOM_CHARACTERS)
            && entry.file_type().is_ok_and(|kind| kind.is_dir())
        {
            // The folder may be another user's, or another clkit may be removing it too.
            let _ = remove_if_abandoned(&entry.path());
        }
    }
}

fn remove_if_abandoned(folder: &Path) -> io::Result<()> {
    let path = folder.join(LOCK);
    if !path.symlink_metadata().is_ok_and(|lock| lock.is_file()) {
        // This removes only an empty folder.
        return fs::remove_dir(folder);
    }
    let lock = File::options().read(true).write(true).open(&path)?;
    if fs4::FileExt::try_lock(&lock).is_ok() {
        // The lock file goes first, so that an owner who has not locked it yet starts again.
        // Windows and NFS can remove the folder only after that file is closed.
        fs::remove_file(path)?;
        drop(lock);
        fs::remove_dir_all(folder)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_abandoned_folders_are_removed() {
        let parent = tempfile::tempdir().unwrap();
        let in_use = ScratchFolder::inside(parent.path()).unwrap();
        let [abandoned, users] =
            [".clkit-scratch-AbC123", ".clkit-scratch-mine"].map(|name| parent.path().join(name));
        for folder in [&abandoned, &users] {
            fs::create_dir(folder).unwrap();
            fs::write(folder.join(LOCK), "").unwrap();
        }
        drop(ScratchFolder::inside(parent.path()).unwrap());
        assert!(in_use.path().exists() && users.exists() && !abandoned.exists());
        assert_eq!(parent.path().read_dir().unwrap().count(), 2);
    }
}
