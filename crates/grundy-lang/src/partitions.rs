//! The partitions of an integer, one at a time.

/// Yields non-increasing lists, from `[n]` down to `[1,...,1]` in lexicographic order.
pub struct Partitions(Option<Vec<i64>>);

impl Partitions {
    pub fn of(total: i64) -> Self {
        Self((total >= 0).then(|| if total == 0 { Vec::new() } else { vec![total] }))
    }
}

impl Iterator for Partitions {
    type Item = Vec<i64>;

    fn next(&mut self) -> Option<Vec<i64>> {
        let parts = self.0.take()?;
        // Lower the last part above 1, and deal out the rest in parts as large as that allows.
        if let Some(last) = parts.iter().rposition(|&part| part > 1) {
            let largest = parts[last] - 1;
            let mut rest: i64 = parts[last..].iter().sum();
            let mut next = parts[..last].to_vec();
            while rest > 0 {
                let part = rest.min(largest);
                next.push(part);
                rest -= part;
            }
            self.0 = Some(next);
        }
        Some(parts)
    }
}
