//! The renamings of posts that keep the move rule and a position.

use statewalk::Symmetry;

use super::packed::{DiskPacking, Word};
use super::rules::{MAX_POSTS, MoveRule};

/// A renaming keeps a position exactly when it moves none of the posts that hold a disk.
#[derive(Clone, Copy, Debug)]
pub(super) enum Renamings {
    /// Every order of the three posts other than this one, out of four.
    AllBut(u8),
    /// Every order of the posts in this set, which has two or more.
    Spare(u16),
    /// The row of posts reversed, where moves are adjacent and all disks are on the middle one.
    Mirror,
}

impl Renamings {
    /// Those that keep each of these positions; `None` if there is only the identity.
    pub(super) fn keeping<W: Word>(packing: &DiskPacking<W>, positions: &[W]) -> Option<Self> {
        let posts = packing.posts;
        let held = positions.iter().flat_map(|&position| packing.unpack(position));
        let used = held.fold(0_u16, |set, post| set | 1 << post);
        let spare = !used & u16::MAX >> (16 - posts);
        match packing.rule {
            MoveRule::Any if W::SIZE <= 64 && posts == 4 && used.is_power_of_two() => {
                Some(Self::AllBut(used.ilog2() as u8))
            }
            MoveRule::Any if spare.count_ones() > 1 => Some(Self::Spare(spare)),
            MoveRule::Adjacent if posts % 2 == 1 && used == 1 << (posts / 2) => Some(Self::Mirror),
            _ => None,
        }
    }
}

pub(super) struct Renamed<'a, W>(pub(super) &'a DiskPacking<W>, pub(super) Renamings);

impl<W: Word> Renamed<'_, W> {
    /// With the fixed post taken to 0, the orders of the other three are the invertible linear maps
    /// on a field's two bits. So an image's two bit planes are any two of these three.
    #[inline]
    fn planes(&self, state: W, fixed: u8) -> [u64; 3] {
        let ones = self.0.ones.bits_from(0);
        let fields = state.bits_from(0) ^ (ones * u64::from(fixed));
        let (low, high) = (fields & ones, fields >> 1 & ones);
        [low, high, low ^ high]
    }

    /// The spare posts in the order of their largest disks, and how many of them hold any.
    #[inline(never)]
    fn sorted(&self, state: W, spare: u16) -> (W, u32) {
        let (mut names, mut unused, mut renamed) = ([u8::MAX; MAX_POSTS], spare, state);
        for (disk, post) in self.0.unpack(state).enumerate().rev() {
            if spare >> post & 1 == 1 {
                let name = &mut names[usize::from(post) % MAX_POSTS];
                if *name == u8::MAX {
                    *name = unused.trailing_zeros() as u8;
                    unused &= unused - 1;
                }
                renamed = renamed.flipped(disk as u32 * self.0.width, post ^ *name);
            }
        }
        (renamed, (spare ^ unused).count_ones())
    }

    /// The same, in a few steps for each post.
    #[inline(never)]
    fn sorted_in_a_word(&self, state: W, spare: u16) -> W {
        let (ones, width, fields) = (self.0.ones.bits_from(0), self.0.width, state.bits_from(0));
        let disks_on = |post: u32| {
            let other = fields ^ (ones * u64::from(post));
            ones & !(other | other >> 1 | other >> (width - 2) | other >> (width - 1))
        };
        let (mut sets, mut count, mut rest) = ([(0, 0); MAX_POSTS], 0, spare);
        while rest != 0 {
            sets[count % MAX_POSTS] = (disks_on(rest.trailing_zeros()), rest.trailing_zeros());
            (count, rest) = (count + 1, rest & (rest - 1));
        }
        let sets = &sets[..count];
        let renamed = sets.iter().fold(fields, |fields, &(disks, post)| {
            let place = sets.iter().filter(|&&(other, _)| other > disks).count();
            fields ^ (disks * u64::from(post ^ sets[place].1))
        });
        W::from_bits(renamed)
    }

    /// The position with its largest disk off the middle post on the left, if it has one.
    #[inline(never)]
    fn mirrored(&self, state: W) -> Option<W> {
        let (last, posts) = (self.0.posts - 1, || self.0.unpack(state));
        let is_left = posts().rfind(|&post| 2 * post != last)? < last / 2;
        Some(if is_left { state } else { self.0.pack(posts().map(|post| last - post)) })
    }
}

impl<W: Word> Symmetry<W> for Renamed<'_, W> {
    #[inline]
    fn representative(&self, &state: &W) -> W {
        match self.1 {
            Renamings::AllBut(fixed) => {
                let [a, b, c] = self.planes(state, fixed);
                // The three sum to zero, so the least and the greatest give the median.
                let (least, greatest) = (a.min(b).min(c), a.max(b).max(c));
                let fields = least << 1 | (least ^ greatest);
                W::from_bits(fields ^ (self.0.ones.bits_from(0) * u64::from(fixed)))
            }
            Renamings::Spare(spare) if W::SIZE <= 64 => self.sorted_in_a_word(state, spare),
            Renamings::Spare(spare) => self.sorted(state, spare).0,
            Renamings::Mirror => self.mirrored(state).unwrap_or(state),
        }
    }

    #[inline]
    fn class_size(&self, &state: &W) -> u64 {
        match self.1 {
            Renamings::AllBut(fixed) => {
                let planes = self.planes(state, fixed);
                [6, 3, 1, 1][planes.map(|plane| usize::from(plane == 0)).iter().sum::<usize>()]
            }
            Renamings::Spare(spare) => {
                let (posts, held) = (spare.count_ones(), self.sorted(state, spare).1);
                (posts - held + 1..=posts).map(u64::from).product()
            }
            Renamings::Mirror => 1 + u64::from(self.mirrored(state).is_some()),
        }
    }
}
