//! Positions as words, so that tables can hold them exactly.

/// A position that can be written as 64-bit words and read back.
///
/// Two different positions must give different words. It is implemented for integers, `bool`, `char` and
/// `String`, and for tuples, arrays and vectors of those. A position of one or two words is its own key in
/// the table. Any other is stored once and numbered, which is slower.
pub trait Pack: Clone + Send + Sync + 'static {
    /// The number of words, if it is the same for every position.
    const WORDS: Option<usize>;

    /// Whether most positions have two words, though some have more. Those whose second word is below 2^63 are then their own keys.
    const OFTEN_TWO_WORDS: bool = false;

    /// Writes the words.
    fn pack(&self, put: &mut impl FnMut(u64));

    /// Reads exactly the words that [`pack`](Self::pack) wrote.
    fn unpack(take: &mut impl FnMut() -> u64) -> Self;
}

macro_rules! pack_integers {
    ($($integer:ty)*) => {$(
        impl Pack for $integer {
            const WORDS: Option<usize> = Some(1);

            fn pack(&self, put: &mut impl FnMut(u64)) {
                put(*self as u64);
            }

            fn unpack(take: &mut impl FnMut() -> u64) -> Self {
                take() as Self
            }
        }
    )*};
}
pack_integers!(u8 u16 u32 u64 usize i8 i16 i32 i64 isize);

macro_rules! pack_double_words {
    ($($integer:ty)*) => {$(
        impl Pack for $integer {
            const WORDS: Option<usize> = Some(2);

            fn pack(&self, put: &mut impl FnMut(u64)) {
                put(*self as u64);
                put((*self >> 64) as u64);
            }

            fn unpack(take: &mut impl FnMut() -> u64) -> Self {
                Self::from(take()) | Self::from(take()) << 64
            }
        }
    )*};
}
pack_double_words!(u128 i128);

impl Pack for bool {
    const WORDS: Option<usize> = Some(1);

    fn pack(&self, put: &mut impl FnMut(u64)) {
        put(u64::from(*self));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        take() != 0
    }
}

impl Pack for char {
    const WORDS: Option<usize> = Some(1);

    fn pack(&self, put: &mut impl FnMut(u64)) {
        put(u64::from(*self));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        char::from_u32(take() as u32).expect("a packed char")
    }
}

impl<T: Pack> Pack for Vec<T> {
    const WORDS: Option<usize> = None;

    fn pack(&self, put: &mut impl FnMut(u64)) {
        self.len().pack(put);
        self.iter().for_each(|item| item.pack(put));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        (0..take()).map(|_| T::unpack(take)).collect()
    }
}

impl Pack for String {
    const WORDS: Option<usize> = None;

    fn pack(&self, put: &mut impl FnMut(u64)) {
        self.chars().count().pack(put);
        self.chars().for_each(|c| c.pack(put));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        (0..take()).map(|_| char::unpack(take)).collect()
    }
}

/// The words of several things in a row.
const fn total(words: &[Option<usize>]) -> Option<usize> {
    match words {
        [] => Some(0),
        [first, rest @ ..] => match (first, total(rest)) {
            (Some(first), Some(rest)) => Some(*first + rest),
            _ => None,
        },
    }
}

impl<T: Pack, const N: usize> Pack for [T; N] {
    const WORDS: Option<usize> = match T::WORDS {
        Some(words) => Some(N * words),
        None => None,
    };

    fn pack(&self, put: &mut impl FnMut(u64)) {
        self.iter().for_each(|item| item.pack(put));
    }

    fn unpack(take: &mut impl FnMut() -> u64) -> Self {
        std::array::from_fn(|_| T::unpack(take))
    }
}

macro_rules! pack_tuple {
    ($($field:tt $T:ident),*) => {
        impl<$($T: Pack),*> Pack for ($($T,)*) {
            const WORDS: Option<usize> = total(&[$($T::WORDS),*]);

            fn pack(&self, put: &mut impl FnMut(u64)) {
                $(self.$field.pack(put);)*
            }

            fn unpack(take: &mut impl FnMut() -> u64) -> Self {
                ($($T::unpack(take),)*)
            }
        }
    };
}
pack_tuple!(0 A, 1 B);
pack_tuple!(0 A, 1 B, 2 C);
pack_tuple!(0 A, 1 B, 2 C, 3 D);

#[cfg(test)]
mod tests {
    use super::*;

    fn round_trip<T: Pack + PartialEq + std::fmt::Debug>(value: T) {
        let mut words = Vec::new();
        value.pack(&mut |word| words.push(word));
        assert!(T::WORDS.is_none_or(|count| count == words.len()));
        let mut words = words.into_iter();
        assert_eq!(T::unpack(&mut || words.next().unwrap()), value);
        assert_eq!(words.next(), None);
    }

    #[test]
    fn every_packing_survives_its_edge() {
        round_trip((u64::MAX, i64::MIN, -1i8, true));
        round_trip([u128::MAX - 1, 1 << 64]);
        round_trip((i128::MIN + 5, -1i128));
        round_trip(vec![(String::from("né/🂡"), vec![1u8, 2]), (String::new(), vec![])]);
    }
}
