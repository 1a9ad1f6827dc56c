//! Many short lists in one array.

/// A list for each key from 0, fixed once built.
#[derive(Clone, Debug)]
pub(super) struct Lists<T> {
    /// Where each list begins, and where the last ends.
    starts: Vec<u32>,
    items: Vec<T>,
}

impl<T: Copy> Lists<T> {
    /// Each list keeps its items in the order given.
    pub(super) fn new(pairs: &[(u32, T)]) -> Self {
        let keys = pairs.iter().map(|pair| pair.0 as usize + 1).max().unwrap_or(0);
        let mut starts = vec![0; keys + 1];
        for pair in pairs {
            starts[pair.0 as usize] += 1;
        }
        (0..keys).for_each(|key| starts[key + 1] += starts[key]);
        let mut items: Vec<T> = pairs.iter().map(|pair| pair.1).collect();
        for &(key, item) in pairs.iter().rev() {
            starts[key as usize] -= 1;
            items[starts[key as usize] as usize] = item;
        }
        Self { starts, items }
    }

    #[inline]
    pub(super) fn get(&self, key: usize) -> &[T] {
        match self.starts.get(key..key + 2) {
            Some(&[begin, end]) => &self.items[begin as usize..end as usize],
            _ => &[],
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        bytes(&self.starts) + bytes(&self.items)
    }
}

/// The memory that a list has taken.
pub(super) fn bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
