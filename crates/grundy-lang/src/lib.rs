//! The notation for positions and families.
