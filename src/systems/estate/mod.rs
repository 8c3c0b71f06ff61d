//! Several queue managers: routes between them, and ways to become administrator.

use crate::broker::estate::{Answer, Estate, Holders, Link};
use crate::model::{Detail, Name, Request, RequestError};

pub(crate) struct Network<'e>(&'e Estate);

impl<'e> Network<'e> {
    pub fn new(estate: &'e Estate) -> Self {
        Self(estate)
    }

    /// The verdict on `reach` or `administer`, for the queue manager that the request names.
    pub fn answer(&self, _request: &Request, _detail: Detail) -> Result<Answer, RequestError> {
        Err(RequestError(format!(
            "not built yet for {}",
            self.0.members.len()
        )))
    }

    /// Everyone who passes `reach` or `administer`. Without `qmgr` or `from`, on and from any queue manager.
    pub fn who_can(
        &self,
        _request: &Request,
        _permitted: &[Name],
    ) -> Result<Holders, RequestError> {
        Ok(Holders::default())
    }

    pub fn links(&self) -> Vec<Link> {
        Vec::new()
    }
}
