//! How much of a queue manager its files set out to show.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Extent {
    /// One of the files is a dump.
    pub(super) has_dump: bool,
    /// A dump took every object, of every type.
    pub(super) dumps_objects: bool,
    /// A dump took every authority record, or files other than dumps hold some.
    pub(super) has_records: bool,
    /// A script defines a queue, and so is taken to define all objects.
    pub has_queue_script: bool,
}

impl Extent {
    /// The files are dumps that were taken with a filter, which left authority records out.
    pub fn lacks_records(self) -> bool {
        self.has_dump && !self.has_records
    }

    /// The same for objects.
    pub fn lacks_objects(self) -> bool {
        self.has_dump && !self.dumps_objects && !self.has_queue_script
    }
}
