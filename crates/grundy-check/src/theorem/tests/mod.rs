mod examples;
mod format;
mod games;
mod primitives;
mod proofs;
mod random;
mod walnut;

use grundy_core::{Budget, Limits};

fn budget() -> Budget {
    Budget::new(Limits::with_memory(1 << 30))
}
