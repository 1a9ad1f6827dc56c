//! The file that says what a work folder holds.
//!
//! After [`MAGIC`] it is little-endian words: the format's version, the search's fingerprint, a list
//! of checkpoints, and an xxHash64 of all that comes before. A list is its length and then its items.

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::Path;
use std::sync::Arc;

use twox_hash::XxHash64;

use super::segment::{Layer, Segment, number};
use super::storage::{DataFile, Storage, damaged};
use crate::run::{Error, Halt};

const MAGIC: &[u8] = b"statewalk sweep\n";
const VERSION: u64 = 1;

/// A sweep between two layers.
#[derive(Clone, Default)]
pub(super) struct Checkpoint {
    /// The states of each layer, in all processes. A zero ends a sweep that is complete.
    pub(super) sizes: Vec<u64>,
    /// The deepest layer, after all the others if a path is wanted.
    pub(super) layers: Vec<Layer>,
    /// Their union holds every known state that the deepest layer can have a move to.
    pub(super) seen: Vec<Layer>,
}

impl Checkpoint {
    pub(super) fn segments(&self) -> impl Iterator<Item = &Segment> {
        self.layers.iter().chain(&self.seen).flat_map(|layer| &*layer.0)
    }
}

pub(super) fn encode(fingerprint: u64, checkpoints: &[&Checkpoint]) -> Vec<u8> {
    let mut bytes = MAGIC.to_vec();
    let mut put = |words: &[u64]| words.iter().for_each(|word| bytes.extend(word.to_le_bytes()));
    put(&[VERSION, fingerprint, checkpoints.len() as u64]);
    for Checkpoint { sizes, layers, seen } in checkpoints {
        put(&[sizes.len() as u64]);
        put(sizes);
        for layers in [layers, seen] {
            put(&[layers.len() as u64]);
            for Layer(segments) in layers {
                put(&[segments.len() as u64]);
                for it in &**segments {
                    put(&[it.shard as u64, it.file.number, it.offset, it.bytes, it.keys, it.seed]);
                }
            }
        }
    }
    bytes.extend(XxHash64::oneshot(0, &bytes).to_le_bytes());
    bytes
}

/// Refuses a manifest that is damaged, of another format or of another search.
pub(super) fn decode(
    bytes: &[u8],
    path: &Path,
    fingerprint: u64,
    storage: &Storage,
) -> Result<Vec<Checkpoint>, Halt> {
    let (body, checksum) = bytes.split_at(bytes.len().saturating_sub(8));
    let is_sound = XxHash64::oneshot(0, body) == number(checksum);
    let words = body.strip_prefix(MAGIC).filter(|_| is_sound).ok_or_else(|| damaged(path))?;
    let mut parser = Parser { words: words.chunks_exact(8), path, storage, files: BTreeMap::new() };
    let fault = match [parser.word()?, parser.word()?] {
        [VERSION, found] if found == fingerprint => return parser.list(Parser::checkpoint),
        [VERSION, _] => {
            "another search; give it the same program, instance and options, or use another folder"
        }
        _ => "a search in a later format than this version reads",
    };
    let folder = path.parent().unwrap_or(path).display();
    Err(Error::WorkDir(format!("the work folder {folder} holds {fault}")).into())
}

struct Parser<'a> {
    words: std::slice::ChunksExact<'a, u8>,
    path: &'a Path,
    storage: &'a Storage,
    files: BTreeMap<u64, Arc<DataFile>>,
}

impl Parser<'_> {
    fn word(&mut self) -> Result<u64, Halt> {
        self.words.next().map(number).ok_or_else(|| damaged(self.path))
    }

    fn list<T>(&mut self, item: fn(&mut Self) -> Result<T, Halt>) -> Result<Vec<T>, Halt> {
        let mut items = Vec::new();
        for _ in 0..self.word()? {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn checkpoint(&mut self) -> Result<Checkpoint, Halt> {
        let layer = |parser: &mut Self| parser.list(Self::segment).map(Layer::new);
        let sizes = self.list(Self::word)?;
        Ok(Checkpoint { sizes, layers: self.list(layer)?, seen: self.list(layer)? })
    }

    fn segment(&mut self) -> Result<Segment, Halt> {
        let (shard, number) = (self.word()? as usize, self.word()?);
        let file = match self.files.entry(number) {
            Entry::Occupied(entry) => entry.get().clone(),
            Entry::Vacant(entry) => entry.insert(self.storage.listed(number)?).clone(),
        };
        let (offset, bytes) = (self.word()?, self.word()?);
        Ok(Segment { shard, file, offset, bytes, keys: self.word()?, seed: self.word()? })
    }
}
