//! The typed program.

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Orientation {
    RowMajor,
    ColumnMajor,
}
