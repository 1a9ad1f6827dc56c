//! Pictures in time, as the pages' scripts play them.

use foldhash::{HashMap, HashSet};
use indexmap::IndexSet;
use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use serde::Serialize;

use crate::cli::{Picture, Piece};

/// The looks of a page's pieces, each kept once and named by its number.
pub(super) type Looks = IndexSet<String>;

/// The most bytes that an animation may add to a page.
const MOST_BYTES: usize = 2 << 20;
/// The most bytes of markup that are drawn for one animation, most of which are found to be repeats.
const MOST_DRAWN: usize = 128 << 20;
/// About what a keyframe takes in JSON.
const KEYFRAME_BYTES: usize = 36;
/// About what a look takes besides its shapes.
const LOOK_BYTES: usize = 40;

/// Pieces, and where each is at each step.
#[derive(Default, Serialize)]
pub(super) struct Animation {
    size: [f64; 2],
    sprites: Vec<Sprite>,
    has_names: bool,
    /// Whether a picture had more pieces than a page can hold.
    #[serde(skip)]
    pub(super) is_cut: bool,
}

#[derive(Serialize)]
struct Sprite {
    look: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    lift: Option<f64>,
    /// From each step on, the piece is at a point or out of sight.
    keyframes: Vec<(u64, Option<[f64; 2]>)>,
    /// Its place in the order of drawing.
    #[serde(skip)]
    layer: usize,
}

impl Sprite {
    fn new(look: usize, piece: &Piece, layer: usize) -> Self {
        Self { look, lift: piece.lift, keyframes: Vec::new(), layer }
    }

    fn place(&self) -> Option<[f64; 2]> {
        self.keyframes.last().and_then(|&(_, place)| place)
    }
}

impl Animation {
    /// The animation of one picture whose pieces come and go, with step `first` counted as 0.
    pub(super) fn of_timed(picture: &Picture, first: u64, looks: &mut Looks) -> Self {
        let mut sprites: Vec<Sprite> = Vec::new();
        for piece in picture.pieces.iter().filter(|it| it.during.end > it.during.start.max(first)) {
            let (look, from) = (intern(looks, piece), piece.during.start.saturating_sub(first));
            // A piece that appears just as an identical one vanishes is the same piece, moving.
            let is_same =
                |it: &mut Sprite| it.look == look && it.keyframes.last() == Some(&(from, None));
            let mut sprite = sprites.pop_if(is_same).unwrap_or_else(|| Sprite::new(look, piece, 0));
            sprite.keyframes.pop();
            sprite.keyframes.push((from, Some(piece.at)));
            let ends = piece.during.end != u64::MAX;
            sprite.keyframes.extend(ends.then(|| (piece.during.end - first, None)));
            sprites.push(sprite);
        }
        Self { size: picture.size, sprites, has_names: picture.has_names(), is_cut: false }
    }

    /// The animation of a picture for each step, and how many of them there was room for.
    pub(super) fn of_frames(
        frames: &mut dyn Iterator<Item = Picture>,
        looks: &mut Looks,
    ) -> (Self, u64) {
        let (mut matcher, mut steps, mut drawn) = (FrameMatcher::default(), 0, 0);
        for mut frame in frames {
            // The first frame is cut to fit. A later one is left out if its new looks do not fit.
            let each = if steps == 0 { KEYFRAME_BYTES } else { 0 };
            let fitting = fitting(&[&frame.pieces], looks, MOST_BYTES - matcher.bytes, each);
            if fitting < frame.pieces.len() && steps > 0 {
                break;
            }
            matcher.animation.is_cut = frame.pieces.drain(fitting..).len() > 0;
            matcher.add(&frame, steps, looks);
            steps += 1;
            drawn += frame.pieces.iter().map(|piece| piece.look.len()).sum::<usize>();
            if matcher.bytes > MOST_BYTES || drawn > MOST_DRAWN || matcher.animation.is_cut {
                break;
            }
        }
        (matcher.finish(), steps)
    }

    /// Whether the animation of a timed picture is small enough for a page.
    pub(super) fn has_room_for(picture: &Picture) -> bool {
        let aside = picture.aside.as_ref().map_or(&[][..], |it| &it.1.pieces);
        let all = picture.pieces.len() + aside.len();
        fitting(&[&picture.pieces, aside], &Looks::default(), MOST_BYTES, KEYFRAME_BYTES) == all
    }
}

/// How many of the pieces fit in `room`, if each takes `each` bytes besides any new look.
fn fitting(lists: &[&[Piece]], known: &Looks, room: usize, each: usize) -> usize {
    let (mut new, mut bytes) = (HashSet::default(), 0);
    let fitting = lists.iter().copied().flatten().take_while(|&Piece { look, .. }| {
        let is_new = !known.contains(look) && new.insert(look);
        bytes += each + if is_new { look.len() + LOOK_BYTES } else { 0 };
        bytes <= room
    });
    fitting.count()
}

pub(super) fn intern(looks: &mut Looks, piece: &Piece) -> usize {
    looks.get_index_of(&piece.look).unwrap_or_else(|| looks.insert_full(piece.look.clone()).0)
}

/// Works out which piece of one frame is which of the next.
#[derive(Default)]
struct FrameMatcher {
    animation: Animation,
    /// The sprites of each look.
    by_look: HashMap<usize, Vec<usize>>,
    /// An edge from each look to those that some frame draws just before it.
    covers: DiGraphMap<usize, ()>,
    /// What the animation adds to a page.
    bytes: usize,
}

impl FrameMatcher {
    fn add(&mut self, frame: &Picture, step: u64, looks: &mut Looks) {
        let Animation { size, sprites, has_names, .. } = &mut self.animation;
        *has_names |= frame.has_names();
        *size = [0, 1].map(|axis| size[axis].max(frame.size[axis]));
        let spot = |look, place: [f64; 2]| (look, place.map(f64::to_bits));
        let in_place = sprites.iter().enumerate();
        let mut in_place: HashMap<_, usize> =
            in_place.filter_map(|(id, it)| Some((spot(it.look, it.place()?), id))).collect();

        // Pieces that have not moved keep their sprites, so that only the others travel.
        let (mut places, mut moved) = (vec![None; sprites.len()], Vec::new());
        let (known, mut below) = (looks.len(), None);
        for (layer, piece) in frame.pieces.iter().enumerate() {
            let look = intern(looks, piece);
            self.covers.add_edge(look, below.replace(look).unwrap_or(look), ());
            match in_place.remove(&spot(look, piece.at)) {
                Some(id) => places[id] = Some(piece.at),
                None => moved.push((look, piece, layer)),
            }
        }
        for (look, piece, layer) in moved {
            let alike = self.by_look.entry(look).or_default();
            let free = alike.iter().copied().filter(|&id| places[id].is_none());
            if let Some(id) = free.max_by_key(|&id| sprites[id].place().is_some()) {
                places[id] = Some(piece.at);
            } else {
                alike.push(sprites.len());
                sprites.push(Sprite::new(look, piece, layer));
                places.push(Some(piece.at));
            }
        }
        for (sprite, place) in sprites.iter_mut().zip(places).filter(|(it, at)| it.place() != *at) {
            sprite.keyframes.push((step, place));
            self.bytes += KEYFRAME_BYTES;
        }
        self.bytes += looks[known..].iter().map(|it| it.len() + LOOK_BYTES).sum::<usize>();
    }

    /// An animation draws its sprites in one order. A look that always comes after another stays above
    /// it; where the frames disagree, each sprite keeps the layer that it first had.
    fn finish(mut self) -> Animation {
        let lowest_first = kosaraju_scc(&self.covers).into_iter().enumerate();
        let tiers =
            lowest_first.flat_map(|(tier, looks)| looks.into_iter().map(move |it| (it, tier)));
        let tiers: HashMap<usize, usize> = tiers.collect();
        self.animation.sprites.sort_by_key(|sprite| (tiers[&sprite.look], sprite.layer));
        self.animation
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::cli::Ink;

    fn peg(x: f64) -> Piece {
        Piece::new().circle([0.0; 2], 1.0, Ink::Text).at([x, 0.0])
    }

    fn keyframes(animation: &Animation) -> serde_json::Value {
        animation.sprites.iter().map(|sprite| json!(sprite.keyframes)).collect()
    }

    #[test]
    fn among_pieces_that_look_alike_only_those_that_moved_travel() {
        let frames = [vec![1.0, 2.0, 4.0], vec![3.0, 4.0]];
        let frames = frames.map(|pegs| Picture::new([5.0; 2], pegs.into_iter().map(peg)));
        let (animation, steps) =
            Animation::of_frames(&mut frames.into_iter(), &mut Looks::default());
        let expected = json!([
            [[0, [1.0, 0.0]], [1, null]],
            [[0, [2.0, 0.0]], [1, [3.0, 0.0]]],
            [[0, [4.0, 0.0]]]
        ]);
        assert_eq!((keyframes(&animation), steps), (expected, 2));
    }

    #[test]
    fn a_piece_that_comes_late_still_lies_under_what_covers_it() {
        let lid = Piece::new().circle([0.0; 2], 2.0, Ink::Accent);
        let frames = [vec![peg(1.0), lid.clone()], vec![peg(1.0), peg(2.0), peg(3.0), lid]];
        let frames = frames.map(|pieces| Picture::new([5.0; 2], pieces));
        let (animation, _) = Animation::of_frames(&mut frames.into_iter(), &mut Looks::default());
        assert!(animation.sprites.iter().map(|sprite| sprite.look).eq([0, 0, 0, 1]));
    }

    #[test]
    fn a_stretch_counts_from_its_first_step() {
        let pieces = [peg(1.0).during(..5), peg(2.0).during(3..7), peg(3.0).during(7..)];
        let animation =
            Animation::of_timed(&Picture::new([5.0; 2], pieces), 5, &mut Looks::default());
        assert_eq!(keyframes(&animation), json!([[[0, [2.0, 0.0]], [2, [3.0, 0.0]]]]));
    }

    #[test]
    fn an_endless_film_stops_when_the_page_is_full() {
        let mut looks = Looks::default();
        let mut frames = (0..).map(|step| Picture::of_text(&format!("{step:>1000}")));
        let (_, steps) = Animation::of_frames(&mut frames, &mut looks);
        let bytes: usize = looks.iter().map(String::len).sum();
        assert!(steps > 100 && bytes < MOST_BYTES + 5000, "{steps} steps, {bytes} bytes");
    }
}
