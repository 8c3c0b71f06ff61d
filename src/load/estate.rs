//! A folder with a file or a folder for each queue manager, to an estate.

use std::path::Path;

use rayon::prelude::*;

use super::{LoadError, Options, files};
use crate::broker::estate::{Estate, Member, Unusable};

/// Reads each entry of `folder` as one queue manager, with `options`.
pub(crate) fn read(folder: &Path, options: &Options) -> Result<Estate, LoadError> {
    let listing = folder
        .read_dir()
        .and_then(Iterator::collect::<Result<Vec<_>, _>>);
    let entries = listing.map_err(|error| files::unreadable(folder, &error))?;
    let mut paths = Vec::from_iter(entries.iter().map(std::fs::DirEntry::path));
    paths.retain(|path| !options.members.contains(path));
    let read: Vec<_> = paths.par_iter().map(|path| member(path, options)).collect();
    let (mut members, mut unusable) = (Vec::new(), Vec::new());
    for result in read {
        match result {
            Ok(member) => members.push(member),
            Err(fault) => unusable.push(fault),
        }
    }
    members.sort_by(|a, b| a.name.cmp(&b.name));
    let mut estate = Estate { members, unusable };
    crate::systems::estate::introduce(&mut estate);
    Ok(estate)
}

fn member(path: &Path, options: &Options) -> Result<Member, Unusable> {
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let unusable = |why: String| Unusable {
        name: stem.as_ref().into(),
        path: files::display_name(path),
        why,
    };
    let options = Options {
        files: vec![path.to_owned()],
        qmgr: None,
        ..options.clone()
    };
    let policy = super::read(&options).map_err(|error| unusable(error.to_string()))?;
    if let Some(fatal) = options.first_fatal(&policy) {
        return Err(unusable(fatal.message.clone()));
    }
    let name = policy.qmgr().unwrap_or(&stem).into();
    Ok(Member { name, policy })
}
