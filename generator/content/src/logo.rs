//! A business's logo file.

use std::path::Path;

use super::named_file;
use crate::diagnostics::{Located, Problem};

const MOST_MEBIBYTES: u64 = 2;
const EXTENSIONS: [&str; 6] = ["svg", "png", "jpg", "jpeg", "webp", "gif"];

/// An image, and the name under which it is published.
#[derive(Clone)]
pub struct Logo {
    /// `logo.svg`, `logo.png` and so on.
    pub file_name: String,
    /// The image.
    pub bytes: Vec<u8>,
    /// What the content calls it.
    pub(super) named: Located<String>,
}

impl Logo {
    /// Reads the file, which is named from the folder of the YAML that names it.
    pub(super) fn read(name: Located<String>, root: &Path) -> Result<Self, Problem> {
        let path = named_file::find("the logo", &name, root)?;
        let extension = path
            .extension()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        if !EXTENSIONS.contains(&extension.as_str()) {
            return Err(Problem::new(
                "the logo is not an image",
                format!("use one of: {}", EXTENSIONS.join(", ")),
            ));
        }
        let smaller = "save a smaller copy; 512 pixels wide is plenty";
        let bytes = named_file::read("the logo", &path, MOST_MEBIBYTES, smaller)?;
        Ok(Self {
            file_name: format!("logo.{extension}"),
            bytes,
            named: name,
        })
    }
}
