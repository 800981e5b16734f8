//! Writes a file that somebody else typed.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// In one step. It keeps its permissions, and any byte-order mark.
pub fn replace_file(path: &Path, text: &str) -> io::Result<()> {
    let path = path.canonicalize()?;
    let mut file = tempfile::NamedTempFile::new_in(path.parent().unwrap_or(&path))?;
    if fs::read(&path)?.starts_with(BYTE_ORDER_MARK) {
        file.write_all(BYTE_ORDER_MARK)?;
    }
    file.write_all(text.as_bytes())?;
    file.as_file()
        .set_permissions(fs::metadata(&path)?.permissions())?;
    file.as_file().sync_all()?;
    Ok(file.persist(path).map(drop)?)
}
