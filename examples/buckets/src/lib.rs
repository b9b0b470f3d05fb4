//! Abstractions that sort numbers into buckets. They are in `basl/`, for other crates to import.
