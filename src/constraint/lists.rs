//! The containers that both engines use.

use std::collections::VecDeque;

/// A list for each key from 0, all in one array, and fixed once built.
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

/// The constraints that are to run, by their numbers. None is in it twice. The lowest priority comes
/// out first, and within it the earliest to arrive.
#[derive(Clone, Debug)]
pub(super) struct RunQueue<const PRIORITIES: usize> {
    waiting: [VecDeque<u32>; PRIORITIES],
    is_waiting: Vec<bool>,
}

impl<const PRIORITIES: usize> RunQueue<PRIORITIES> {
    /// All of this many constraints.
    pub(super) fn full(count: usize, priority: impl Fn(usize) -> u8) -> Self {
        let waiting = std::array::from_fn(|_| VecDeque::with_capacity(count / PRIORITIES));
        let mut queue = Self { waiting, is_waiting: vec![false; count] };
        (0..count as u32).for_each(|number| queue.wake(&[number], &priority));
        queue
    }

    pub(super) fn constraints(&self) -> usize {
        self.is_waiting.len()
    }

    #[inline]
    pub(super) fn wake(&mut self, numbers: &[u32], priority: impl Fn(usize) -> u8) {
        for &number in numbers {
            if !std::mem::replace(&mut self.is_waiting[number as usize], true) {
                self.waiting[usize::from(priority(number as usize))].push_back(number);
            }
        }
    }

    #[inline]
    pub(super) fn pop(&mut self) -> Option<usize> {
        let number = self.waiting.iter_mut().find_map(VecDeque::pop_front)? as usize;
        self.is_waiting[number] = false;
        Some(number)
    }

    pub(super) fn heap_bytes(&self) -> usize {
        4 * self.waiting.iter().map(VecDeque::capacity).sum::<usize>() + bytes(&self.is_waiting)
    }
}

/// The memory that a list has taken.
pub(super) fn bytes<T>(list: &Vec<T>) -> usize {
    list.capacity() * size_of::<T>()
}
