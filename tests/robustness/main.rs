//! The compiler under awkward files, extreme input and a demanding host.

mod embedding;
mod files;
mod folder;
mod limits;
