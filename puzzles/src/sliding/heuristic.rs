//! Additive pattern databases. The tiles are split into groups, each with a table, whose distances are
//! added. Where the board's symmetry gives a second such partition, the greater sum is taken.

use itertools::Itertools;
use statewalk::pattern::{BuildError, Builder, PatternDatabase, Permutations, Stages};

use super::board::{Board, MAX_SIDE};
use super::placements::{
    GroupGoal, MOST_TILES, Orientation, Placements, Rectangle, members, weight,
};
use super::state::Word;

/// For each shape, its weaker layout and then its stronger. A letter is the group of the tile that
/// belongs in that cell, where the blank belongs in the corner. Compact groups are the strongest.
/// The last layout of all is that of Korf and Felner, "Disjoint pattern database heuristics" (2002).
const LAYOUTS: [&[&str]; 15] = [
    &[".a", "aa"],
    &[".aa", "aaa"],
    &[".abb", "aabb"],
    &[".aabb", "aabbb"],
    &[".aa", "abb", "abb"],
    &[".abb", "aabb", "cccc"],
    &[".abb", "aabb", "aabb"],
    &[".abbd", "aabbd", "ccccd"],
    &[".abbc", "aabbc", "aabbc"],
    &[".abb", "aabb", "ccdd", "ccdd"],
    &[".aab", "aabb", "aabb", "cccb"],
    &[".abbe", "aabbe", "ccdde", "ccdde"],
    &[".aabb", "aaabb", "cccbb", "cccdd"],
    &[".aabb", "aacbb", "ddccc", "ddeff", "eeeff"],
    &[".aabb", "aaabb", "ccabb", "ccddd", "ccddd"],
];

/// The most tables that one estimate reads.
const MOST_GROUPS: usize = 8;

struct TileGroup {
    /// The set of cells where its tiles belong on the board.
    homes: u32,
    /// The orientation with the least target, so that groups that are alike share one table.
    orientation: Orientation,
    target: GroupGoal,
}

/// An entry in each group's table.
#[derive(Clone, Copy, Default)]
#[repr(align(32))]
struct Entries([u32; MOST_GROUPS]);

pub(super) struct Heuristic {
    /// By cell, then by tile: what that adds to the entries. So a state need carry nothing more.
    terms: Vec<[Entries; 32]>,
    /// By group.
    tables: Vec<PatternDatabase>,
    groups_in_each: usize,
}

/// The heuristics for a goal, from small tables to large. A board of one row or column has none.
pub(super) fn stages(goal: &Board) -> Stages<Heuristic> {
    let (shape, orientations) = Rectangle::of(goal.width(), goal.height());
    let fits = |rows: &&[&str]| (rows[0].len(), rows.len()) == (shape.width, shape.height);
    let blank = goal.blank();
    let group = |&homes: &u32| {
        let target = |way: &Orientation| {
            let tiles = members(homes).map(|cell| 1 << way[cell]).sum();
            GroupGoal { tiles, blank: shape.region(way[blank], tiles) }
        };
        let way = orientations.iter().min_by_key(|way| target(way)).unwrap_or(&orientations[0]);
        TileGroup { homes, orientation: way.clone(), target: target(way) }
    };
    let mut stages = Stages::with_rules(statewalk::RulesId::version(1));
    for (strength, rows) in LAYOUTS.into_iter().filter(fits).enumerate() {
        let partitions = partitions(rows, &orientations, blank);
        let groups = partitions.iter().flatten().map(group).collect_vec();
        let ways = |homes: u32| Permutations::new(shape.cells(), homes.count_ones() as usize);
        let is_new = |&at: &usize| groups[..at].iter().all(|it| it.target != groups[at].target);
        let tables = (0..groups.len()).filter(is_new).filter_map(|at| ways(groups[at].homes));
        let placements: u64 = tables.map(|ways| ways.size()).sum();
        let (name, goal) =
            (format!("sliding {strength}, width {}: {goal}", goal.width), goal.clone());
        // The tiles part the other cells into about one and a half regions.
        stages = stages.stage(name, placements * 3 / 2, move |builder| {
            Heuristic::build(shape, &groups, partitions[0].len(), &goal, builder)
        });
    }
    stages
}

/// One partition of a board's cells or two, from the orientations that put the blank's cell nearest
/// to the layout's corner.
fn partitions(rows: &[&str], orientations: &[Orientation], blank: usize) -> Vec<Vec<u32>> {
    let (layout, width) = (rows.concat(), rows[0].len());
    let nearest = orientations.iter().min_set_by_key(|way| way[blank] % width + way[blank] / width);
    let mut partitions = nearest.into_iter().map(|way| {
        let mut groups = [0_u32; MOST_GROUPS];
        for cell in (0..layout.len()).filter(|&cell| cell != blank) {
            // A tile that belongs in the corner takes the blank's place in a group.
            let place = if way[cell] == 0 { way[blank] } else { way[cell] };
            groups[usize::from(layout.as_bytes()[place] - b'a')] |= 1 << cell;
        }
        groups.into_iter().filter(|&homes| homes != 0).collect_vec()
    });
    let first = partitions.next().unwrap_or_default();
    let second = partitions.find(|groups| groups.iter().any(|homes| !first.contains(homes)));
    [first].into_iter().chain(second.filter(|groups| 2 * groups.len() <= MOST_GROUPS)).collect()
}

impl Heuristic {
    fn build(
        shape: Rectangle,
        groups: &[TileGroup],
        groups_in_each: usize,
        goal: &Board,
        builder: &mut Builder<'_>,
    ) -> Result<Self, BuildError> {
        let mut terms = vec![[Entries::default(); 32]; MAX_SIDE * MAX_SIDE];
        let (mut tables, mut by_size) = (Vec::new(), [const { None }; MOST_TILES + 1]);
        for (number, group) in groups.iter().enumerate() {
            let tiles = group.homes.count_ones() as usize;
            let placements = match &mut by_size[tiles] {
                Some(known) => known,
                none => none.insert(Placements::new(shape, tiles, builder)?),
            };
            tables.push(builder.database(&placements.pattern(group.target))?);
            for home in members(group.homes) {
                let earlier = group.target.tiles % (1 << group.orientation[home]);
                let weight = weight(shape, earlier.count_ones() as usize);
                for (terms, &image) in terms.iter_mut().zip(&group.orientation) {
                    terms[usize::from(goal.tiles[home])].0[number] = image as u32 * weight;
                }
            }
        }
        Ok(Self { terms, tables, groups_in_each })
    }

    /// A move is one tile's, so the groups of a partition need separate moves.
    // Kept out of line, so that a search by the Manhattan distance keeps its registers.
    #[inline(never)]
    pub(super) fn estimate<W: Word>(&self, tiles: W) -> u32 {
        let Entries(entries) = self.entries(tiles);
        let (mut total, mut first) = (0, 0);
        for (group, (table, entry)) in self.tables.iter().zip(entries).enumerate() {
            total += u32::from(table.distance(entry.into()));
            first = if group < self.groups_in_each { total } else { first };
        }
        first.max(total - first)
    }

    // Out of line too: inlined, its additions are not vectorised.
    #[inline(never)]
    fn entries<W: Word>(&self, mut tiles: W) -> Entries {
        let mut entries = Entries::default();
        // The cells past the board's last hold 0, which adds nothing.
        for terms in &self.terms[..W::CELLS] {
            let Entries(terms) = terms[usize::from(tiles.get(0))];
            entries = Entries(std::array::from_fn(|group| entries.0[group] + terms[group]));
            tiles = tiles >> W::WIDTH;
        }
        entries
    }
}
