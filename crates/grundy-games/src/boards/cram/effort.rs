//! tuning
use super::frame::Frame;
use grundy_core::Bits;
use std::sync::LazyLock;
pub static W: LazyLock<Vec<f32>> = LazyLock::new(|| {
    std::env::var("W")
        .unwrap_or("1,1,1,1,0,0,0,0,0,0,2,0".into())
        .split(',')
        .map(|w| w.parse().unwrap())
        .collect()
});

#[inline(always)]
pub fn effort<B: Bits>(frame: &Frame<B>, cells: B) -> u32 {
    let w = &*W;
    let [across, down] = frame.dominoes(cells);
    let n = cells.count();
    let (mut column, mut left, mut best) = (frame.first_column, 0, w[3] * n as f32);
    for _ in 1..frame.columns {
        left += (cells & column).count();
        let cut = (across & column).count();
        if cut == 0 {
            break;
        }
        best = best.min(w[2] * cut as f32 + w[3] * left.max(n - left) as f32);
        column = column.raised(1);
    }
    let dn = frame.columns;
    let (a, b, c, d) = (frame.left_of(cells), across.raised(1), cells.lowered(dn), cells.raised(dn));
    let leaves = cells & (a ^ b ^ c ^ d) & !(a & b | c & d);
    let full = cells & a & b & c & d;
    let blocks = across & across.lowered(dn);
    let inb = blocks | blocks.raised(1);
    let inb = inb | inb.raised(dn);
    let looped = cells & frame.beside(leaves);
    let core = cells & !leaves & !looped;
    let [ca, cd] = frame.dominoes(core);
    let e = w[0] * (across.count() + down.count()) as f32
        + w[1] * n as f32
        + best
        + w[4] * leaves.count() as f32
        + w[5] * full.count() as f32
        + w[6] * blocks.count() as f32
        + w[7] * inb.count() as f32
        + w[8] * (ca.count() + cd.count()) as f32
        + w[9] * down.count() as f32;
    if w[11] > 0.0 { (e * w[11]).exp2() as u32 } else { e.max(0.0).powf(w[10]).mul_add(4.0, 0.0) as u32 }
}
