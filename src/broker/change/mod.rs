//! Changes for several requests at once.
