//! Near misses of a name, for tests of parsers. Dawn's checked-in tests hold the results, so the
//! random stream and the edits must be exactly those of its tool.

use std::collections::VecDeque;

const SEED: u64 = 4_561_123;
const ALPHABET: &[u8] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ_abcdefghijklmnopqrstuvwxyz";

/// One stream of near misses. Each template starts a fresh one.
#[derive(Default)]
pub struct Scrambler(Option<GoRandom>);

impl Scrambler {
    /// `word` after one to five random edits, and more while the result `is_taken`.
    pub fn scramble(&mut self, word: &str, is_taken: impl Fn(&str) -> bool) -> String {
        let random = self.0.get_or_insert_with(|| GoRandom::new(SEED));
        let mut letters: Vec<char> = word.chars().collect();
        let mut edits_left = random.below(5) + 1;
        while edits_left > 0 || is_taken(&String::from_iter(&letters)) {
            edits_left = edits_left.saturating_sub(1);
            // An edit replaces one letter by one, none or two copies of a new one. Dawn's "insert"
            // loses the old letter, because the slices that it joins share their memory.
            let (replaced, copies) = match letters.len() {
                0 => (0..0, 1),
                length => {
                    let at = random.below(length);
                    (at..at + 1, [1, 0, 2][random.below(3)])
                }
            };
            let letter = (copies > 0).then(|| ALPHABET[random.below(ALPHABET.len())] as char);
            letters.splice(replaced, letter.into_iter().cycle().take(copies));
        }
        letters.into_iter().collect()
    }
}

/// The seeded stream of Go's `math/rand`: `x[n] = x[n - 607] + x[n - 273]`. It holds the last 607.
struct GoRandom(VecDeque<u64>);

impl GoRandom {
    const LONG_LAG: usize = 607;
    const SHORT_LAG: usize = 273;

    /// `seed` is below 2^31 - 1 and not zero.
    fn new(seed: u64) -> Self {
        let mut lehmer =
            std::iter::successors(Some(seed), |x| Some(x * 48_271 % 0x7fff_ffff)).skip(21);
        let constants =
            include_str!("go_random_seeds.txt").lines().skip(1).flat_map(str::split_whitespace);
        let mut state: VecDeque<u64> = constants
            .flat_map(str::parse::<i64>)
            .map(|constant| {
                lehmer.by_ref().take(3).fold(0, |bits, draw| bits << 20 ^ draw) ^ constant as u64
            })
            .collect();
        // Go walks its ring backwards, starting a short lag from the end.
        state.make_contiguous().reverse();
        state.rotate_left(Self::SHORT_LAG);
        Self(state)
    }

    /// Go's `Intn`, for a `bound` from 1 to 2^31 - 1.
    fn below(&mut self, bound: usize) -> usize {
        const RANGE: usize = 1 << 31;
        loop {
            let next = self.0[0].wrapping_add(self.0[Self::LONG_LAG - Self::SHORT_LAG]);
            self.0.pop_front();
            self.0.push_back(next);
            let draw = (next >> 32) as usize % RANGE;
            // Draws in the last, incomplete run of `bound` would favour small results.
            if draw < RANGE - RANGE % bound {
                return draw % bound;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn draws_what_go_draws() {
        let mut random = GoRandom::new(SEED);
        let draws = [5, 63, 3, 16, 1, 1_000_000_007].map(|bound| random.below(bound));
        assert_eq!(draws, [1, 34, 2, 4, 0, 856_184_182]);
    }
}
