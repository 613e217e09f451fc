//! A guess at the cost of solving a land. Its weights were fitted to the nodes of other starts than the benchmark's.

use super::position::{ONE, Position, TWO};

pub fn effort(land: &Position) -> f32 {
    let (mut moves, mut all_lives, mut most_lives) = (0f32, 0f32, 0f32);
    for region in land.regions() {
        let lone = f32::from(region.lone_spots());
        let (mut corners, mut squares, mut boundaries, mut lives) = (0f32, 0f32, 0, 3.0 * lone);
        for boundary in region.boundaries() {
            let length = boundary.len() as f32;
            (corners, squares, boundaries) = (corners + length, squares + length * length, boundaries + 1);
            lives += boundary.iter().copied().map(lives_at).sum::<f32>();
        }
        // Moves join two boundaries, or cut one and share out the others. Lone spots are all alike.
        let one_lone = lone.min(1.0);
        let joins = ((corners + one_lone).powi(2) - squares) / 2.0;
        let cuts = (lone + 1.0) * 2f32.powi(boundaries - 1) * (squares + one_lone) / 2.0;
        (moves, all_lives, most_lives) = (moves + (joins + cuts), all_lives + lives, most_lives.max(lives));
    }
    (0.62 * (moves + 1.0).ln() + 0.05 * all_lives + 0.45 * (most_lives + 1.0).ln()).min(60.0).exp()
}

/// The two corners of a letter share its life.
fn lives_at(corner: u8) -> f32 {
    match corner {
        ONE => 2.0,
        TWO => 1.0,
        _ => 0.5,
    }
}
