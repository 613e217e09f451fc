//! The normal value of the blank T(n,i) with two colours, at any size.
//!
//! # Proof
//!
//! While the fork is blank, each of its two arms is *open*, and blank to its end, or *closed*, with k >= 0 blank
//! vertices and then a coloured one. Below, ^ is XOR, which is never less than the difference. By `col/path`:
//!
//! - A move on an arm leaves a closed arm of j vertices, in either colour, beside a Nim heap. From an open arm of a,
//!   the heap is a - 1 - j. From a closed arm of k it is 0 if the colour changes, which needs j < k, and 1 if it stays,
//!   which needs j < k - 1.
//! - Colouring the fork leaves the XOR of: the length of each open arm, 1 for a blank leaf, and 1 for each closed arm
//!   that ends in the same colour. Such an arm must not be empty.
//!
//! Each step is an induction on the lengths of the closed arms. The cases that are said to be computed are those of the
//! test `the_table_of_pendant_paths_and_the_steps_of_its_proof_hold`.
//!
//! In steps 1 to 3 the leaf is coloured, so the fork can take only the other colour. A closed arm is (k,0) if it ends
//! in the colour of the leaf, and otherwise (k,1). Beside (0,1) the fork stays blank, so the value is the length of the
//! other arm if that is closed, and its length mod 2 if it is open. Closed arms other than (0,1) and (1,0) are
//! *ordinary*.
//!
//! **1. The arms (1,0) and (k,c) have the value u(k,c) = k + 1, or k - 1 if (k + 2c) mod 4 = 3.** This is computed for
//! k < 6. From then on the options are c, k, u(j,c) ^ 1 for j < k - 1, and u(j,1-c) for j < k. Those with j < 4 give
//! 0 to 3, and besides at most 4 and 5, which j = 4 gives. So the options of k are 0 to 3, and those of k - 4 plus 4.
//!
//! **2. Ordinary arms (k,c) and (l,d) have the value 1 ^ c ^ d.** The fork leaves c ^ d, and so does any move to an
//! ordinary arm. If the first arm becomes (0,1) or (1,0), that leaves l ^ c or u(l,d) ^ 1 ^ c. For these to be
//! 1 ^ c ^ d needs l + d = 1 or u(l,d) = d, and the latter holds only for (0,1). The same goes for the second arm.
//!
//! **3. An open arm of a >= 1 and the arm (k,c) have a value W(a,k,c) with the parity of a + c + 1. For (1,0) it is 0
//! or 1. For an ordinary arm it is w = (a - 1) ^ c, except that it is w + 2 for (0,0), for (1,1), and for (k,0) if
//! a >= 2 and k + 1 = (a - 1) ^ (a - 2).** For (1,0), every option has the parity of a by step 1, and one is a mod 2.
//!
//! For an ordinary arm, the fork and the moves on the closed arm leave the other parity than w. So does making the open
//! arm (1,1), and making it (0,0) leaves w ^ 1. Leaving it j >= 2 vertices gives r and r ^ 1 for each r <= a - 3, and
//! so just the numbers below both w and w ^ 1. There remain k ^ (a - 1) and, if a >= 2, u(k,c) ^ (a - 2), which make it
//! (0,1) and (1,0). As (a - 1) ^ (a - 2) is one less than a power of two, and an even u(k,1) is a multiple of 4, one of
//! these is w just in the three exceptions. Then each of them is w, a - 2 or (a - 2) ^ 1, and so is not w + 2. And
//! w + 1 is an option: the fork leaves it if c = 0, and for (1,1) it is w ^ 1 or W(a,0,0).
//!
//! From here on the leaf is blank.
//!
//! **4. Two closed arms have the value d = 0 if their colours are equal, and d = 1 if not, except that the value is
//! d + 2 if they have d blank vertices in all.** The exceptions are computed. Otherwise the fork and the moves on the
//! arms leave the other parity than d. The leaf leaves 1 ^ d if it makes both arms ordinary. If it makes one (0,1) or
//! (1,0), and the other has l vertices, it leaves l or u(l,d), which is d only in the exceptions. If d = 1, the fork
//! leaves 0, unless both arms are empty, and then the leaf does.
//!
//! **5. An open arm of a >= 1 and a closed one of k have the value B(a,k) = a + k + 1 if k >= 2. For k = 0 and 1 it is
//! a + 2 and a + 1 if a is odd, and a - 1 and a + 2 if a is even.**
//!
//! - For k = 0, the open arm gives the numbers below both a - 1 and (a - 1) ^ 1, then (a - 1) ^ 1 and (a - 1) ^ 2, and
//!   if a >= 2 also a - 2 and (a - 2) ^ 3. The fork gives a ^ 1, and the leaf a + 1 and a mod 2.
//! - For k = 1, the open arm and the fork give the numbers up to both a and a ^ 1, and (a - 1) ^ 3. The leaf gives
//!   1 - (a mod 2) and ((a - 1) ^ 1) + 2. The closed arm gives B(a,0).
//! - For k >= 2, the open arm and the fork give just the numbers up to both a and a ^ 1, and the leaf at most a + 1.
//!   The closed arm gives B(a,j) for j < k, and B(a,j) ^ 1 for j < k - 1. These fill in all up to a + k, and none is
//!   greater.
//!
//! **6. The table.** Let the arms be open, with a and b = a + e vertices, and let x and y be a and b in either order.
//! The options are a ^ b ^ 1, each B(x,k) ^ (y - 1 - k), and the value L that the leaf leaves. That in turn is the mex
//! of a ^ b and each W(x,k,c) ^ (y - 1 - k).
//!
//! Let e >= 6. For k >= 2, W(a,k,1) is (a - 1) ^ 1, and b - 1 - k can be that or a - 1, so L >= 2. The fork, the moves
//! with x = b, and those with x = a and k <= 1 leave at least 2, by their differences. The rest leave
//! (a + k + 1) ^ (b - 1 - k), which has the parity of e, and is 0 for k = e / 2 - 1 if e is even. So the value is 1 if
//! e is even, and otherwise 0.
//!
//! Let e <= 5 and a >= 10. The arms (0,1) and (1,0) have W <= 1, and give options of 8 or more. Every other W or B is
//! at least x - 2, so k >= 10 gives options of 4 or more. For k < 10, both sides of each remaining XOR gain 8 when a
//! and b do, since the last exception of step 3 then depends only on x mod 8. That keeps the options below 4, first of
//! L and then of the tree. So a value below 4 has period 8 in a from 10 on, as the table has. The cases a < 18 are
//! computed.

use grundy_core::{Convention, Finding, ProofStatus, Theorem};
use grundy_graphs::Family;
use num_traits::ToPrimitive;

use super::Coloring;

pub const TABLE: Theorem = Theorem {
    id: "col/pendant-table",
    statement: "With k = 2, let the blank pendant_path(n,i) have a shorter arm of s vertices and a longer one of s + e. For \
                e = 0 to 4 its normal value is 2, 1, 0, 0, 1 if s is even, and 0, x, 0, 1, 0 if s is odd, where x is 0 for \
                s <= 3 and otherwise 3 or 2 as s mod 4 is 1 or 3. For e >= 5 it is 1 if n is even, or else 0.",
    status: ProofStatus::Derived,
};

pub fn theorem(game: &Coloring, convention: Convention) -> Option<Finding> {
    let Family::PendantPath(n, i) = game.shape.family()? else { return None };
    (convention == Convention::Normal && game.is_proper(2) && game.colors.is_empty()).then_some(())?;
    let shorter = (n - 2u32 - i).min(i.clone());
    let odd = if shorter <= 3u32.into() { 0 } else { 3 - u32::from(shorter.bit(1)) };
    let row = if shorter.bit(0) { [0, odd, 0, 1, 0] } else { [2, 1, 0, 0, 1] };
    let value = (n - 2u32 - shorter * 2u32).to_usize().and_then(|e| row.get(e).copied());
    Some(TABLE.gives(value.unwrap_or(u32::from(!n.bit(0)))))
}
