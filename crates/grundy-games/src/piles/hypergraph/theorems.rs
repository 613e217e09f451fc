//! What is known of hypergraph Nim and its special cases.

use grundy_core::{ProofStatus, Theorem};

use crate::heaps::nim_like::Subtraction;
use crate::piles::nim::Nim;

pub const NIM: &Theorem = Nim::VALUE;
pub const NIM_MISERE: &Theorem = Nim::MISERE;

pub const MOORE_LOW: Theorem = Theorem {
    id: "moore/low",
    statement: "In Moore's Nim, count the piles that have each bit set, modulo k+1. The value is 0 exactly when every \
                count is 0, and 1 exactly when the count of the lowest bit is 1 and every other is 0.",
    status: ProofStatus::Proved,
};

pub const MOORE_MISERE: Theorem = Theorem {
    id: "moore/misere",
    statement: "In Moore's Nim the misère value is the normal value, except that 0 and 1 change places if no pile is \
                larger than 1.",
    status: ProofStatus::Proved,
};

pub const PROPER_JM: Theorem = Theorem {
    id: "proper/jm",
    statement: "Let a move reduce 1 to n-1 of n >= 3 piles, with u tokens in all and m in the smallest. Put \
                y = u - nm + 1 and c = y(y-1)/2. The value is u if m <= c, and otherwise c + (m-c-1) mod y.",
    status: ProofStatus::Proved,
};

pub const EXACT_HEIGHT: Theorem = Theorem {
    id: "exact/height",
    statement: "If a move reduces exactly k of n >= k piles, the height, or length of a longest play, is the least of \
                floor((sum of the n-j smallest piles) / (k-j)) for j < k.",
    status: ProofStatus::Proved,
};

pub const EXACT_NARROW: Theorem = Theorem {
    id: "exact/narrow",
    statement: "If a move reduces exactly k of n < 2k piles, the value is the height. In misère play 0 and 1 change \
                places.",
    status: ProofStatus::Proved,
};

pub const EXACT_HALF: Theorem = Theorem {
    id: "exact/half",
    statement: "Let a move reduce exactly k >= 2 of 2k piles, the smallest of which is m. Let y - 1 be the height once \
                m is taken from every pile, and c = y(y-1)/2. The value is the height if m <= c, and otherwise \
                c + (m-c-1) mod y.",
    status: ProofStatus::Proved,
};

pub const SYMMETRIC_JM: Theorem = Theorem {
    id: "symmetric/jm",
    statement: "Let the edges be all the sets of some sizes among n >= 3 piles, and k the least size. The \
                Jenkyns-Mayberry formula of exact/half gives every value exactly when k and the greatest size add up \
                to n, and consecutive sizes differ by at most k.",
    status: ProofStatus::Proved,
};

/// If: add empty piles until the least and the greatest size add up to the number of piles. By `symmetric/jm` with
/// m = 0, every value is the height. (With fewer than three piles even then, the game is one Nim pile.)
/// Only if: let s be the greatest size, or one that the next exceeds by more than k. Among s + k piles every edge
/// misses another, so (T) fails.
pub const SYMMETRIC_DECREASING: Theorem = Theorem {
    id: "symmetric/decreasing",
    statement: "Let the edges be all the sets of some sizes among n piles, and k the least size. The value is always \
                the height exactly when k and the greatest size add up to more than n, and consecutive sizes differ \
                by at most k. For k = 1 the height is the number of tokens.",
    status: ProofStatus::Derived,
};

pub const INTERSECTING: Theorem = Theorem {
    id: "hypergraph/intersecting",
    statement: "If every two edges meet, the hypergraph is SG-decreasing: the value is always the height.",
    status: ProofStatus::Proved,
};

pub const SIZE_3: Theorem = Theorem {
    id: "hypergraph/size-3",
    statement: "If no edge has more than 3 piles, the hypergraph is SG-decreasing exactly when it meets condition (T).",
    status: ProofStatus::Proved,
};

/// Only terminal positions have value 0, so `classes/pet` applies.
pub const DECREASING_MISERE: Theorem = Theorem {
    id: "decreasing/misere",
    statement: "In an SG-decreasing game the misère value is the normal value, except that 0 and 1 change places.",
    status: ProofStatus::Derived,
};

/// A move lies in one edge, and so in one group. The rest is `sum/xor` and `classes/tame-sum`.
pub const GROUPS: Theorem = Theorem {
    id: "hypergraph/groups",
    statement: "Groups of edges that share no pile are the parts of a disjunctive sum. The value is the XOR of theirs. If all \
                are tame, so is the misère value, XOR 1 if all are fickle.",
    status: ProofStatus::Derived,
};

pub const NECESSARY: Theorem = Theorem {
    id: "hypergraph/necessary",
    statement: "An SG-decreasing hypergraph meets condition (T): among the edges inside any set of piles, if there are \
                any, one meets all the others.",
    status: ProofStatus::Proved,
};

/// The example is small enough to compute.
pub const SIZE_4: Theorem = Theorem {
    id: "hypergraph/size-4",
    statement: "With edges of 4 piles, (T) is not enough. The edges {i,i+1,i+2} and {i,i+1,i+4,i+6} modulo 9 meet it, \
                but nine piles of 1 have value 1 and height 3.",
    status: ProofStatus::Derived,
};

/// The proof is at [`witness`](super::transversal::witness).
pub const TEST: Theorem = Theorem {
    id: "hypergraph/test",
    statement: "For a fixed greatest edge size, (T) can be decided in polynomial time.",
    status: ProofStatus::Derived,
};
