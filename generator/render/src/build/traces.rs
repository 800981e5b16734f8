//! What the system says of a file without reading it.

use std::path::Path;
use std::time::SystemTime;

/// By which a file is known to be as a build left it.
pub(super) struct Trace {
    pub(super) size: u64,
    /// On Unix no program can set this back, as it can the time of modification.
    pub(super) changed_at: SystemTime,
}

/// A folder, held open so that the way to it is not looked up again for each of its files.
#[cfg(unix)]
pub(super) struct Traces(std::fs::File);

#[cfg(unix)]
impl Traces {
    pub(super) fn under(folder: &Path) -> Option<Self> {
        std::fs::File::open(folder).ok().map(Self)
    }

    /// Of a link itself, and not of what it leads to.
    #[allow(clippy::useless_conversion, reason = "systems differ in these types")]
    pub(super) fn of(&self, path: &str) -> Option<Trace> {
        let found =
            rustix::fs::statat(&self.0, path, rustix::fs::AtFlags::SYMLINK_NOFOLLOW).ok()?;
        let since_1970 = std::time::Duration::new(
            found.st_ctime.try_into().ok()?,
            found.st_ctime_nsec.try_into().ok()?,
        );
        Some(Trace {
            size: found.st_size.try_into().ok()?,
            changed_at: SystemTime::UNIX_EPOCH.checked_add(since_1970)?,
        })
    }
}

#[cfg(not(unix))]
pub(super) struct Traces(std::path::PathBuf);

#[cfg(not(unix))]
impl Traces {
    pub(super) fn under(folder: &Path) -> Option<Self> {
        Some(Self(folder.into()))
    }

    pub(super) fn of(&self, path: &str) -> Option<Trace> {
        let found = self.0.join(path).symlink_metadata().ok()?;
        Some(Trace {
            size: found.len(),
            changed_at: found.modified().ok()?,
        })
    }
}
