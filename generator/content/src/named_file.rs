//! A file that content names, such as a logo or a product sheet.

use std::fs;
use std::path::{Path, PathBuf};

use crate::diagnostics::{Located, Problem};

const BESIDE: &str = "put it beside this file, and give its name";

/// Where it is. It is named from the folder of the YAML that names it. `what` is as in "the logo".
pub(super) fn find(what: &str, name: &Located<String>, root: &Path) -> Result<PathBuf, Problem> {
    let folder = Path::new(&name.at.source.path).parent();
    let path = root
        .join(folder.unwrap_or(Path::new("")))
        .join(name.replace('\\', "/"));
    let missing = |_| Problem::new(format!("there is no file `{}`", name.value), BESIDE);
    // Resolved first, so that neither `..` nor a link can publish a file from elsewhere.
    let (path, content) = (
        path.canonicalize().map_err(missing)?,
        root.join("content").canonicalize(),
    );
    match content.is_ok_and(|content| path.starts_with(content)) {
        true => Ok(path),
        false => Err(Problem::new(
            format!("{what} is outside `content/`"),
            BESIDE,
        )),
    }
}

/// Its bytes, unless it is larger than so many MiB. `smaller` says what to do then.
pub(super) fn read(
    what: &str,
    path: &Path,
    mebibytes: u64,
    smaller: &str,
) -> Result<Vec<u8>, Problem> {
    let unreadable = |error| {
        Problem::new(
            format!("{what} cannot be read: {error}"),
            "check its name, and that it may be read",
        )
    };
    let file = fs::metadata(path).map_err(unreadable)?;
    if !file.is_file() || file.len() > mebibytes << 20 {
        return Err(Problem::new(
            format!("{what} must be a file of {mebibytes} MiB at most"),
            smaller,
        ));
    }
    fs::read(path).map_err(unreadable)
}
