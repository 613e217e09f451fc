//! A position as a string of bytes, and its encoding as words.

use grundy_core::Pack;

/// A spot with two lives, and a spot with one life and one corner.
pub const ONE: u8 = 1;
pub const TWO: u8 = 2;
/// The first letter. A letter is a spot with one life and two corners, and has one name in the whole position.
pub const LETTERS: u8 = 3;
/// The names of the three spots that a move may need letters for.
pub const NEW: [u8; 3] = [250, 251, 252];
pub const END_BOUNDARY: u8 = 254;
pub const END_REGION: u8 = 255;

/// A move adds a spot and takes a life, so a game never has more letters than half its spots and lives together.
pub const MAX_SPOTS_AND_LIVES: usize = 480;
const _: () = assert!(LETTERS as usize + MAX_SPOTS_AND_LIVES / 2 <= NEW[0] as usize);

/// Regions, one after another. Each is the number of its lone spots, its other boundaries, and `END_REGION`. A boundary is
/// its corners and `END_BOUNDARY`. No boundary or region is empty, and the letters are below `NEW`, unless a move has just been made.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Position(pub Vec<u8>);

#[derive(Clone, Copy)]
pub struct Region<'a>(pub &'a [u8]);

pub fn is_letter(corner: u8) -> bool {
    corner >= LETTERS
}

impl<'a> Region<'a> {
    pub fn lone_spots(self) -> u8 {
        self.0[0]
    }

    pub fn boundaries(self) -> impl Iterator<Item = &'a [u8]> {
        let ended = self.0[1..self.0.len() - 1].split_inclusive(|&byte| byte == END_BOUNDARY);
        ended.map(|boundary| &boundary[..boundary.len() - 1])
    }
}

impl Position {
    pub fn of_spots(spots: u8) -> Self {
        Self(if spots == 0 { Vec::new() } else { vec![spots, END_REGION] })
    }

    pub fn regions(&self) -> impl Iterator<Item = Region<'_>> {
        self.0.split_inclusive(|&byte| byte == END_REGION).map(Region)
    }

    /// The same position, with its letters named in the order of their first use.
    pub fn renamed(mut self) -> Self {
        let (mut names, mut next, mut is_count) = ([0; 256], LETTERS, true);
        for byte in &mut self.0 {
            if !std::mem::replace(&mut is_count, *byte == END_REGION)
                && (LETTERS..END_BOUNDARY).contains(byte)
            {
                let name = &mut names[usize::from(*byte)];
                if *name == 0 {
                    (*name, next) = (next, next + 1);
                }
                *byte = *name;
            }
        }
        self
    }
}

// The encoding has a code of four bits for each corner, from the lowest bits up. A second corner is given by how many
// letters have been opened since its first and are still open. So names play no part. `STOP` follows the last region.
const STOP: u8 = 0;
const OPEN: u8 = 3;
const NEXT_BOUNDARY: u8 = 4;
/// It ends the last boundary too.
const NEXT_REGION: u8 = 5;
const LONE_SPOT: u8 = 6;
/// A byte with their number follows.
const LONE_SPOTS: u8 = 7;
const CLOSE: u8 = 8;
/// A byte with the depth follows.
const CLOSE_DEEP: u8 = 15;

impl Pack for Position {
    const WORDS: Option<usize> = None;
    const OFTEN_TWO_WORDS: bool = true;

    fn pack(&self, put: &mut impl FnMut(u64)) {
        let (mut codes, mut bits, mut words) = (0u128, 0, 0);
        let mut write = |code: u64, count: u32| {
            (codes, bits) = (codes | u128::from(code) << bits, bits + 4 * count);
            if bits >= 64 {
                put(codes as u64);
                (codes, bits, words) = (codes >> 64, bits - 64, words + 1);
            }
        };
        let (mut open, mut depth, mut bytes) = ([0; 256], 0, &self.0[..]);
        while let Some(&lone_spots) = bytes.split_off_first() {
            match lone_spots {
                0 => {}
                1 => write(LONE_SPOT.into(), 1),
                _ => write(u64::from(LONE_SPOTS) | u64::from(lone_spots) << 4, 3),
            }
            while let Some(&byte) = bytes.split_off_first().filter(|&&byte| byte != END_REGION) {
                match byte {
                    ONE | TWO => write(byte.into(), 1),
                    END_BOUNDARY if bytes[0] == END_REGION => {}
                    END_BOUNDARY => write(NEXT_BOUNDARY.into(), 1),
                    letter => match open[..depth].iter().rposition(|&other| other == letter) {
                        None => {
                            (open[depth], depth) = (letter, depth + 1);
                            write(OPEN.into(), 1);
                        }
                        Some(place) => {
                            depth -= 1;
                            (place..depth).for_each(|later| open[later] = open[later + 1]);
                            match (depth - place) as u64 {
                                since @ ..7 => write(u64::from(CLOSE) + since, 1),
                                since => write(u64::from(CLOSE_DEEP) | since << 4, 3),
                            }
                        }
                    },
                }
            }
            write(NEXT_REGION.into(), 1);
        }
        put(codes as u64);
        if words == 0 {
            put(0);
        }
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        let (mut codes, mut left) = (u128::from(take()) | u128::from(take()) << 64, 32);
        let mut read = || {
            if left == 0 {
                (codes, left) = (take().into(), 16);
            }
            let code = codes as u8 & 15;
            (codes, left) = (codes >> 4, left - 1);
            code
        };
        let (mut bytes, mut open, mut depth, mut next) = (Vec::with_capacity(48), [0; 256], 0, LETTERS);
        let mut region = 0;
        bytes.push(0);
        loop {
            match read() {
                STOP => break,
                corner @ (ONE | TWO) => bytes.push(corner),
                OPEN => {
                    bytes.push(next);
                    (open[depth], depth, next) = (next, depth + 1, next + 1);
                }
                NEXT_BOUNDARY => bytes.push(END_BOUNDARY),
                NEXT_REGION => {
                    bytes.extend((bytes.len() > region + 1).then_some(END_BOUNDARY));
                    bytes.extend([END_REGION, 0]);
                    region = bytes.len() - 1;
                }
                LONE_SPOT => bytes[region] = 1,
                LONE_SPOTS => bytes[region] = read() | read() << 4,
                close => {
                    let since = if close == CLOSE_DEEP { read() | read() << 4 } else { close - CLOSE };
                    depth -= 1;
                    let place = depth - usize::from(since);
                    bytes.push(open[place]);
                    (place..depth).for_each(|later| open[later] = open[later + 1]);
                }
            }
        }
        bytes.pop();
        Self(bytes)
    }
}
