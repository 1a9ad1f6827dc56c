//! The way back from a goal through the stored layers.

use itertools::Itertools;

use super::key::Key;
use super::segment::Layer;
use super::stream::{KeyStream, sort};
use super::worker::SweepContext;
use crate::run::Halt;
use crate::strategy::path::broken_path;

/// A key from each layer in turn, and then `goal`, which lies one move past the last.
pub(super) fn trace<K: Key>(
    context: SweepContext<'_>,
    layers: &[Layer],
    goal: K,
) -> Result<Vec<K>, Halt> {
    context.shape.check(goal)?;
    let (mut path, mut key, mut meter) = (vec![goal], goal, context.storage.run.meter());
    for layer in layers.iter().rev() {
        meter.ticks(64)?;
        let mut parents = Vec::new();
        let parent = if context.graph.predecessors(&key.words().collect_vec(), &mut parents) {
            look_up(context, layer, K::list(&parents).collect())?
        } else {
            scan(context, layer, key)?
        };
        key = parent.ok_or_else(broken_path)?;
        path.push(key);
    }
    path.reverse();
    Ok(path)
}

/// One of these keys that is in the layer.
fn look_up<K: Key>(
    context: SweepContext<'_>,
    layer: &Layer,
    mut keys: Vec<K>,
) -> Result<Option<K>, Halt> {
    sort(&mut keys);
    for segment in &*layer.0 {
        let mut stream = KeyStream::reading(segment);
        for &key in keys.iter().filter(|&&key| context.partition.place(key).1 == segment.shard) {
            if stream.seek(key)?.first() == Some(&key) {
                return Ok(Some(key));
            }
        }
    }
    Ok(None)
}

/// A key of the layer that has a move to `child`.
fn scan<K: Key>(context: SweepContext<'_>, layer: &Layer, child: K) -> Result<Option<K>, Halt> {
    let (mut words, mut successors, mut goals) = (Vec::new(), Vec::new(), Vec::new());
    let mut meter = context.storage.run.meter();
    for segment in &*layer.0 {
        let mut stream = KeyStream::<K>::reading(segment);
        while let keys @ [_, ..] = stream.next_keys()? {
            meter.ticks(keys.len())?;
            K::flatten(keys, &mut words);
            for key in words.chunks_exact(K::WORDS) {
                successors.clear();
                goals.clear();
                context.graph.successors(key, &mut successors, &mut goals);
                if K::list(&successors).any(|next| next == child) {
                    return Ok(Some(K::from_words(key)));
                }
            }
        }
    }
    Ok(None)
}
