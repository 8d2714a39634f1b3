//! The compiler under awkward files, extreme input and a demanding host.

mod embedding;
mod files;
mod folder;
mod libraries;
mod limits;
