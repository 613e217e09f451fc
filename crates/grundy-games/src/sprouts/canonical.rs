//! One way to write a land, among those that have the same game tree.
//!
//! A boundary may be turned, boundaries and regions reordered, letters renamed, and one whole region mirrored. The corners of
//! a region of up to three lives may come in any order.
//!
//! Each capital first gets a colour from what lies beyond it. The regions are then written from the one with the least colour
//! outwards, each in the way that has the least hash, where a capital that has been written counts by its new name. Ties are
//! not followed up, so a few lands keep several forms. That costs time and changes no value.
//!
//! This is the first normal form of certificates, so its result may never change.

use std::cell::RefCell;

use super::position::{END_BOUNDARY, END_REGION, LETTERS, ONE, Position, is_letter};

#[derive(Clone, Copy, Default)]
struct Boundary {
    start: usize,
    len: usize,
    /// The least turn and its hash, forwards and mirrored.
    turns: [(u32, usize); 2],
}

#[derive(Clone, Copy, Default)]
struct Region {
    lone_spots: u8,
    first: usize,
    end: usize,
    lives: u32,
    colour: u32,
    is_queued: bool,
}

#[derive(Clone, Copy, Default)]
struct Corner {
    /// The place of its other corner. It is its own place if it has none.
    other: u16,
    region: u16,
    colour: u32,
}

#[derive(Default)]
struct Buffers {
    corners: Vec<Corner>,
    boundaries: Vec<Boundary>,
    regions: Vec<Region>,
    /// The corners of the capitals, each with the colour of its own side.
    capitals: Vec<(usize, u32)>,
    queue: Vec<usize>,
    /// The codes of one boundary, twice over.
    codes: Vec<u32>,
}

thread_local!(static BUFFERS: RefCell<Buffers> = RefCell::default());

#[inline]
fn mix(a: u32, b: u32) -> u32 {
    let product = u64::from(a ^ 0x9E37_79B9) * u64::from(b.wrapping_add(0x85EB_CA6B) | 1) + u64::from(b);
    (product >> 32) as u32 ^ product as u32
}

/// The codes of a `1`, a `2`, a small letter, a named capital and another capital are in ranges of their own.
const SMALL: u32 = 3;
const NAMED: u32 = 1 << 12;
const COLOURED: u32 = 1 << 31;

pub fn canonical(land: &Position) -> Position {
    BUFFERS.with_borrow_mut(|buffers| {
        buffers.read(&land.0);
        let first = buffers.colour(&land.0);
        buffers.write(&land.0, first)
    })
}

/// The start of the least turn of the first half of `twice`.
#[inline]
fn least_turn(twice: &[u32]) -> usize {
    let (len, mut best) = (twice.len() / 2, 0);
    for turn in 1..len {
        if twice[turn] < twice[best]
            || twice[turn] == twice[best] && twice[turn..][..len] < twice[best..][..len]
        {
            best = turn;
        }
    }
    best
}

impl Buffers {
    fn read(&mut self, bytes: &[u8]) {
        self.corners.clear();
        self.corners.resize(bytes.len(), Corner::default());
        self.boundaries.clear();
        self.regions.clear();
        let (mut met, mut place) = ([0u16; 256], 0);
        while place < bytes.len() {
            let (lone_spots, first) = (bytes[place], self.boundaries.len());
            let mut lives = 3 * u32::from(lone_spots);
            place += 1;
            while bytes[place] != END_REGION {
                let start = place;
                while bytes[place] != END_BOUNDARY {
                    let earlier =
                        usize::from(std::mem::replace(&mut met[usize::from(bytes[place])], place as u16));
                    let other = if is_letter(bytes[place]) && earlier != 0 { earlier } else { place };
                    self.corners[other].other = place as u16;
                    self.corners[place] =
                        Corner { other: other as u16, region: self.regions.len() as u16, colour: 0 };
                    lives += u32::from(bytes[place] == ONE) + u32::from(!(start..place).contains(&other));
                    place += 1;
                }
                self.boundaries.push(Boundary { start, len: place - start, ..Boundary::default() });
                place += 1;
            }
            place += 1;
            self.regions.push(Region {
                lone_spots,
                first,
                end: self.boundaries.len(),
                lives,
                ..Region::default()
            });
        }
    }

    /// Colours the capitals, in a way that no symmetry changes. Gives the region to start from.
    fn colour(&mut self, bytes: &[u8]) -> usize {
        let Self { corners, boundaries, regions, capitals, .. } = self;
        if regions.len() == 1 {
            return 0;
        }
        // What a capital sees of its own side is the count of each kind of corner, and its two neighbours.
        capitals.clear();
        for (index, region) in regions.iter_mut().enumerate() {
            region.colour = region.lone_spots.into();
            for &Boundary { start, len, .. } in &boundaries[region.first..region.end] {
                let beyond = |place: usize| corners[usize::from(corners[place].other)].region;
                let kind = |place: usize| {
                    1u32 << (8
                        * (bytes[place].min(LETTERS) - 1 + u8::from(usize::from(beyond(place)) != index)))
                };
                let all = (start..start + len).map(kind).fold(0, u32::wrapping_add);
                for place in (start..start + len).filter(|&place| usize::from(beyond(place)) != index) {
                    let near = |other: usize| kind(other) << u8::from(beyond(other) == beyond(place));
                    let (before, after) = (
                        if place == start { start + len } else { place } - 1,
                        if place + 1 == start + len { start } else { place + 1 },
                    );
                    capitals.push((
                        place,
                        mix(all, if region.lives <= 3 { 0 } else { near(before) + near(after) }),
                    ));
                }
                region.colour = region.colour.wrapping_add(mix(all, 0));
            }
        }
        for (place, own) in capitals.iter_mut() {
            let Corner { other, region, .. } = corners[*place];
            *own = mix(regions[usize::from(region)].colour, *own);
            corners[usize::from(other)].colour = *own;
        }
        // Each region then takes in what lies beyond its capitals, and passes that back.
        for &(place, own) in capitals.iter() {
            let region = &mut regions[usize::from(corners[place].region)];
            region.colour = region.colour.wrapping_add(mix(corners[place].colour, own));
        }
        for &(place, own) in capitals.iter() {
            let Corner { other, region, .. } = corners[place];
            corners[usize::from(other)].colour = own.wrapping_add(regions[usize::from(region)].colour);
        }
        (0..regions.len()).min_by_key(|&index| regions[index].colour).expect("a region")
    }

    fn write(&mut self, bytes: &[u8], first: usize) -> Position {
        let Self { corners, boundaries, regions, queue, codes, .. } = self;
        let (mut land, mut names, mut next_name) = (Vec::with_capacity(bytes.len()), [0u8; 256], LETTERS);
        queue.clear();
        queue.push(first);
        regions[first].is_queued = true;
        let mut done = 0;
        while let Some(&index) = queue.get(done) {
            let region = regions[index];
            let own = &mut boundaries[region.first..region.end];
            let code = |names: &[u8; 256], place: usize, len: usize| match (
                bytes[place],
                usize::from(corners[place].other),
            ) {
                (spot @ ..LETTERS, _) => u32::from(spot),
                (_, other) if usize::from(corners[other].region) == index => {
                    SMALL + (if other > place { other - place } else { other + len - place }) as u32
                }
                (letter, _) if names[usize::from(letter)] != 0 => {
                    NAMED + u32::from(names[usize::from(letter)])
                }
                _ => COLOURED | corners[place].colour,
            };
            let mut put = |land: &mut Vec<u8>, names: &mut [u8; 256], place: usize| {
                let name = &mut names[usize::from(bytes[place])];
                if *name == 0 && is_letter(bytes[place]) {
                    (*name, next_name) = (next_name, next_name + 1);
                    let beyond = usize::from(corners[usize::from(corners[place].other)].region);
                    if !std::mem::replace(&mut regions[beyond].is_queued, true) {
                        queue.push(beyond);
                    }
                }
                land.push(if is_letter(bytes[place]) { *name } else { bytes[place] });
            };
            land.push(region.lone_spots);
            if let ([Boundary { start, len: len @ 2..=3, .. }], ..=3) = (&*own, region.lives) {
                let key = |offset: usize| {
                    if offset < *len {
                        u64::from(code(&names, start + offset, *len)) << 2 | offset as u64
                    } else {
                        !0
                    }
                };
                let (a, b, c) = (key(0), key(1), key(2));
                let sorted = [a.min(b).min(c), a.min(b).max(a.max(b).min(c)), a.max(b).max(c)];
                sorted[..*len].iter().for_each(|key| put(&mut land, &mut names, start + (key & 3) as usize));
                land.push(END_BOUNDARY);
            } else {
                let mut totals = [0u32; 2];
                for boundary in own.iter_mut() {
                    let Boundary { start, len, .. } = *boundary;
                    codes.clear();
                    codes.extend((start..start + len).map(|place| code(&names, place, len)));
                    codes.extend_from_within(..);
                    for (side, total) in totals.iter_mut().enumerate() {
                        if side == 1 {
                            codes.reverse();
                            let small = codes.iter_mut().filter(|code| (SMALL..NAMED).contains(code));
                            small.for_each(|code| *code = 2 * SMALL + len as u32 - *code);
                        }
                        let turn = least_turn(codes);
                        let hash = codes[turn..][..len].iter().fold(0, |hash, &code| mix(hash, code));
                        (boundary.turns[side], *total) = ((hash, turn), total.wrapping_add(hash));
                    }
                }
                let side = usize::from(totals[1] < totals[0]);
                own.sort_by_key(|boundary| boundary.turns[side].0);
                for &Boundary { start, len, turns, .. } in own.iter() {
                    for step in (turns[side].1..len).chain(0..turns[side].1) {
                        put(&mut land, &mut names, start + if side == 0 { step } else { len - 1 - step });
                    }
                    land.push(END_BOUNDARY);
                }
            }
            land.push(END_REGION);
            done += 1;
        }
        Position(land)
    }
}
