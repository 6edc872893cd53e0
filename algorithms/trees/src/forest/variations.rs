//! A committee's predictions for rows with one cell changed, from which its importances are measured.

use std::hint::select_unpredictable;

use eciton_data::Schema;
use eciton_learn::{Variations, VaryRows};

use super::descent::Descent;
use super::model::{Committee, lacks};

/// A row's way down a tree: the first node on it that tests some attribute, and the leaf.
#[derive(Clone, Copy)]
struct Visit {
    member: u32,
    row: u32,
    node: u32,
    leaf: u32,
}

impl Variations for Committee {
    fn steps(&self, schema: &Schema) -> usize {
        2000 * self.members.len() / schema.attributes.len() + 3 * schema.outputs()
    }

    fn rows_at_once(&self) -> usize {
        1000
    }

    /// Only the trees that test the changed attribute on a row's way are visited again, one tree after another.
    fn of_rows<'a>(&'a self, cells: &[f64], schema: &'a Schema, voters: Option<&[Vec<u32>]>) -> VaryRows<'a> {
        let (cells, width, outputs) = (cells.to_vec(), schema.attributes.len(), schema.outputs());
        let (rows, mut voted) = (cells.len() / width, vec![Vec::new(); self.members.len()]);
        match voters {
            Some(all) => {
                all.iter().zip(0..).for_each(|(own, row)| own.iter().for_each(|&at| voted[at as usize].push(row)))
            }
            None => voted.fill((0..rows).collect()),
        }
        let (mut sums, mut totals) = (vec![0.0; rows * outputs], vec![0.0; rows]);
        let (mut visits, mut tested) = (vec![Vec::<Visit>::new(); width], Vec::new());
        for (number, (member, rows)) in self.members.iter().zip(voted).enumerate() {
            for row in rows {
                let leaf =
                    member.follow(&cells[row * width..][..width], |node, attribute| tested.push((node, attribute)));
                self.add(number, leaf, 1.0, &[row as u32], outputs, &mut sums);
                self.add_to_totals(member, leaf, &[row as u32], &mut totals);
                for (node, attribute) in tested.drain(..) {
                    let visit = Visit { member: number as u32, row: row as u32, node, leaf };
                    if visits[attribute].last().is_none_or(|last| (last.member, last.row) != (visit.member, visit.row))
                    {
                        visits[attribute].push(visit);
                    }
                }
            }
        }
        let mut descent = Descent::default();
        Box::new(move |changed, changes, out| {
            let (mut of_row, mut again) = (vec![Vec::new(); rows], Vec::new());
            for (place, (&(row, cell), out)) in changes.iter().zip(out.chunks_exact_mut(outputs)).enumerate() {
                out.copy_from_slice(&sums[row * outputs..][..outputs]);
                of_row[row].push((place, cell));
            }
            for visits in visits[changed].chunk_by(|a, b| a.member == b.member) {
                let number = visits[0].member as usize;
                again.clear();
                again.extend(
                    visits.iter().flat_map(|visit| of_row[visit.row as usize].iter().map(|&own| (*visit, own))),
                );
                let cell = |at: usize, attribute: usize| {
                    let (Visit { row, .. }, (_, cell)) = again[at];
                    let own = cells[row as usize * width + attribute];
                    f64::from_bits(select_unpredictable(attribute == changed, cell.to_bits(), own.to_bits()))
                };
                let leaves = descent.leaves(again.iter().map(|own| own.0.node), &self.members[number], cell);
                for (&(visit, (place, _)), &new) in again.iter().zip(leaves).filter(|(own, new)| own.0.leaf != **new) {
                    self.add(number, visit.leaf, -1.0, &[place as u32], outputs, out);
                    self.add(number, new, 1.0, &[place as u32], outputs, out);
                }
            }
            for (&(row, _), out) in changes.iter().zip(out.chunks_exact_mut(outputs)) {
                out.iter_mut().for_each(|share| *share /= totals[row]);
            }
        })
    }

    fn out_of_bag(&self, row: u32) -> Option<Vec<u32>> {
        let voters = Vec::from_iter((0..).zip(&self.bags).filter(|(_, bag)| lacks(bag, row)).map(|(member, _)| member));
        (!voters.is_empty()).then_some(voters)
    }
}
