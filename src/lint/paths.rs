//! One name for a file, from wherever the program is run.

use std::path::{self, Component, Path, PathBuf};

/// The whole path without `.` and `..`. Links stay, since they differ from one checkout to the next.
pub(crate) fn absolute(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    let whole = path::absolute(path).unwrap_or_else(|_| path.to_owned());
    for part in whole.components() {
        match part {
            Component::ParentDir => drop(plain.pop()),
            other => plain.push(other),
        }
    }
    plain
}

/// The way from `folder` to `file`, with `/` on every platform.
pub(crate) fn relative(folder: &Path, file: &Path) -> String {
    let (folder, file) = (absolute(&Path::new(".").join(folder)), absolute(file));
    let pairs = folder.components().zip(file.components());
    let shared = pairs.take_while(|(a, b)| a == b).count();
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = file.iter().skip(shared).map(|part| part.to_string_lossy());
    up.chain(down).collect::<Vec<_>>().join("/")
}
