//! The queue against an ordered set, through every change of its form.

use std::collections::BTreeSet;

use super::{Entry, Queue};
use crate::run::{Run, Settings};

#[test]
fn yields_what_an_ordered_set_does() {
    let (mut as_ring, mut as_heap, mut as_both, mut changes) = (0, 0, 0, 0);
    let mut as_window = 0;
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |among: &[u64]| among[random.usize(..among.len())];
        let (ahead, behind) = (pick(&[0, 1, 9, 70, 1000, 5000]), pick(&[0, 0, 3, 200]));
        let (ties, burst) = (pick(&[0, 40, 255, 256, u64::MAX]) as u32, pick(&[2, 3, 50, 6000]));
        let (far, rarity) = (pick(&[300, 3000, 1 << 20]), pick(&[12, 50, 20_000, 20_000]));
        let mut front = pick(&[0, 1 << 40, u64::MAX - 3000]);

        let memory = &mut Run::new(&Settings::default()).lease();
        let (mut queue, mut set, mut items) = (Queue::default(), BTreeSet::new(), 0);
        while items < 12_000 || !set.is_empty() {
            let had_ring = queue.ring.is_some();
            for _ in 0..if items >= 12_000 { 0 } else { random.u64(..=burst) } {
                let ahead = if random.u64(..rarity) == 0 { far } else { ahead };
                let priority =
                    random.u64(front.saturating_sub(behind)..=front.saturating_add(ahead));
                let tie = random.u32(..=ties);
                queue.push(priority, Entry::new(tie, items), memory).unwrap();
                set.insert((priority, tie, items));
                items += 1;
            }
            as_window += u32::from(queue.pushes == 0);
            as_heap += u32::from(queue.is_heap());
            as_ring += u32::from(queue.ring.is_some());
            as_both += u32::from(!queue.is_heap() && !queue.heap.is_empty());
            changes += u32::from(queue.is_heap() && had_ring);

            let mut out = vec![Entry::default(); random.usize(1..=burst as usize)];
            let taken = queue.take(&mut out, memory).unwrap();
            assert_eq!(taken.map(|it| it.0), set.first().map(|it| it.0), "{seed}");
            let Some((least, count)) = taken else { continue };
            front = least;
            for entry in &out[..count] {
                assert_eq!(
                    set.first().map(|it| (it.0, it.1)),
                    Some((least, entry.tie())),
                    "{seed}"
                );
                assert!(set.remove(&(least, entry.tie(), entry.item())), "{seed}: no such entry");
            }
            assert!(count == out.len() || set.first().is_none_or(|it| it.0 > least), "{seed}");
        }
        assert_eq!(queue.take(&mut [Entry::default()], memory).unwrap(), None, "{seed}");
    }
    assert!(as_ring > 10_000 && as_heap > 10_000 && changes > 10, "{as_ring} {as_heap} {changes}");
    assert!(as_both > 10_000 && as_window > 10_000, "{as_both} {as_window}");
}

#[test]
fn a_few_far_entries_do_not_cost_the_ring() {
    let (mut queue, memory) = (Queue::default(), &mut Run::new(&Settings::default()).lease());
    for item in 0..10_000 {
        let priority = if item % 100 == 0 { 1_000_000 } else { item % 50 };
        queue.push(priority.into(), Entry::new(0, item), memory).unwrap();
    }
    assert_eq!((queue.is_heap(), queue.heap.len()), (false, 100));
}

/// Many entries with great ties make a ring fail, also while the heap is being moved into it.
#[test]
fn pays_for_its_entries_through_every_change_of_form() {
    const LIMIT: u64 = 1 << 30;
    let run = Run::new(&Settings { memory_limit: Some(LIMIT), ..Settings::default() });
    let (mut queue, mut memory) = (Queue::default(), run.lease());
    for items in 1..=70_000 {
        queue.push(0, Entry::new(items % 1000, items), &mut memory).unwrap();
        assert!(!run.has_room(LIMIT - 8 * u64::from(items) + 1), "{items} are not paid for");
    }
    assert!(run.has_room(LIMIT - 32 * 70_000), "an earlier form is still paid for");
}
