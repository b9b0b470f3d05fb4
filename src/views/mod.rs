//! How tables and domains are put into words, for the command and the language server alike.

pub(crate) mod domains;
pub(crate) mod grid;
