//! The queue against an ordered set, through every change of its form.

use std::collections::BTreeSet;

use super::Queue;
use crate::run::{Run, Settings};

#[test]
fn yields_what_an_ordered_set_does() {
    let (mut as_ring, mut as_heap, mut changes) = (0, 0, 0);
    for seed in 0..300 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut pick = |among: &[u64]| among[random.usize(..among.len())];
        let (ahead, behind) = (pick(&[0, 1, 9, 70, 1000, 5000]), pick(&[0, 0, 3, 200]));
        let (ties, burst) = (pick(&[0, 40, 255, 256, u64::MAX]), pick(&[2, 3, 50, 6000]));
        let mut front = pick(&[0, 1 << 40, u64::MAX - 3000]);

        let run = Run::new(&Settings::default());
        let (mut queue, mut set, mut keys) = (Queue::new(&run), BTreeSet::new(), Vec::new());
        while keys.len() < 12_000 || !set.is_empty() {
            let (was_heap, is_over) = (queue.is_heap(), keys.len() >= 12_000);
            for _ in 0..if is_over { 0 } else { random.u64(..=burst) } {
                let ahead = if random.u32(..20_000) == 0 { 3000 } else { ahead };
                let priority =
                    random.u64(front.saturating_sub(behind)..=front.saturating_add(ahead));
                let tie = random.u64(..=ties);
                assert!(queue.push(priority, tie, keys.len()).is_ok());
                set.insert(((priority, tie), keys.len()));
                keys.push((priority, tie));
            }
            *if queue.is_heap() { &mut as_heap } else { &mut as_ring } += 1;
            changes += u32::from(queue.is_heap() && !was_heap);

            assert_eq!(queue.peek(), set.first().map(|&((priority, _), _)| priority), "{seed}");
            let Some(least) = queue.peek() else { continue };
            front = least;
            for _ in 0..random.u64(..=burst) {
                let expected = set.first().map(|&(key, _)| key).filter(|key| key.0 == front);
                let item = queue.pop_at(front);
                assert_eq!(item.map(|item| keys[item]), expected, "{seed}");
                let Some(item) = item else { break };
                assert!(set.remove(&(keys[item], item)), "{seed}: an item came out twice");
            }
        }
        assert_eq!(queue.peek(), None, "{seed}");
    }
    assert!(as_ring > 10_000 && as_heap > 10_000 && changes > 10, "{as_ring} {as_heap} {changes}");
}

/// A crowd with great ties makes a ring fail, also while the heap is being poured into it.
#[test]
fn pays_for_its_items_through_every_change_of_form() {
    const LIMIT: u64 = 1 << 30;
    let run = Run::new(&Settings { memory_limit: Some(LIMIT), ..Settings::default() });
    let mut queue = Queue::new(&run);
    for items in 1..=70_000 {
        assert!(queue.push(0, items % 1000, items).is_ok());
        assert!(!run.has_room(LIMIT - 8 * items + 1), "{items} items are not paid for");
    }
    drop(queue);
    assert!(run.has_room(LIMIT));
}
