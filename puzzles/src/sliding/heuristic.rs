//! Additive pattern databases, read for the board and for its reflection.

use itertools::Itertools;
use statewalk::pattern::{BuildError, Builder, PatternDatabase, Permutations, Stages};

use super::board::{Board, MAX_SIDE};
use super::partition::{self, MOST_GROUPS, Partitions, members};
use super::placements::{Placements, weight};
use super::state::Word;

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

/// The heuristics for a goal, from small tables to large.
pub(super) fn stages(goal: &Board) -> Stages<Heuristic> {
    let mut stages = Stages::with_rules(statewalk::RulesId::version(1));
    for (strength, partitions) in partition::for_goal(goal).into_iter().enumerate() {
        let ways = |homes: u32| Permutations::new(goal.tiles.len(), homes.count_ones() as usize);
        let targets = partitions.groups.iter().map(|group| group.target).sorted().dedup();
        let placements: u64 = targets.filter_map(|it| Some(ways(it.tiles)?.size())).sum();
        let name =
            format!("sliding {strength}, width {}: {}", goal.width, goal.tiles.iter().join(" "));
        // The tiles part the other cells into about one and a half regions.
        let (size, goal) = (placements * 3 / 2, goal.clone());
        stages =
            stages.stage(name, size, move |builder| Heuristic::build(&partitions, &goal, builder));
    }
    stages
}

impl Heuristic {
    fn build(
        Partitions { shape, groups, groups_in_each }: &Partitions,
        goal: &Board,
        builder: &mut Builder<'_>,
    ) -> Result<Self, BuildError> {
        let mut terms = vec![[Entries::default(); 32]; MAX_SIDE * MAX_SIDE];
        let (mut tables, mut by_size) = (Vec::new(), Vec::<Placements>::new());
        for (number, group) in groups.iter().enumerate() {
            let tiles = group.homes.count_ones() as usize;
            let known = by_size.iter().position(|placements| placements.tiles == tiles);
            let at = known.unwrap_or(by_size.len());
            if known.is_none() {
                by_size.push(Placements::new(*shape, tiles, builder)?);
            }
            tables.push(builder.database(&by_size[at].pattern(group.target))?);
            for home in members(group.homes) {
                let earlier = group.target.tiles % (1 << group.orientation[home]);
                let weight = weight(*shape, earlier.count_ones() as usize);
                for (terms, &image) in terms.iter_mut().zip(&group.orientation) {
                    terms[usize::from(goal.tiles[home])].0[number] = image as u32 * weight;
                }
            }
        }
        Ok(Self { terms, tables, groups_in_each: *groups_in_each })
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
            tiles = tiles.shifted();
        }
        entries
    }
}
