//! Describes the fields of a position, so that it can be laid out as a grid.

use itertools::Itertools;

use super::Game;
use super::relation::{Atom, Element};
use super::show::{Shown, value_text};
use crate::strategy::grid::{Column, Grid, Part, lay_out};
use crate::strategy::logic::{Ranges, fixed};

impl Game<'_> {
    /// `None` unless the position is a board of cells.
    pub fn grid(&self, key: &[i64]) -> Option<Grid> {
        let given = fixed(&self.p, key);
        let parts = self.shown.iter().map(|shown| self.part(shown, &given)).collect_vec();
        lay_out(&parts, self.field_places.len())
    }

    fn part(&self, shown: &Shown, given: &Ranges) -> Part {
        let arity = shown.value.rows.first().map_or(0, |row| row.tuple.len());
        let columns = (0..arity).map(|index| self.column(shown, index)).collect_vec();
        let pairs: usize = columns.iter().take(2).map(|column| column.labels.len()).product();
        Part {
            name: shown.name.clone(),
            value: self.shown_value(shown, given),
            is_single: shown.is_single,
            // A map has a variable for each of its keys, and a free relation one for each pair.
            has_free_pairs: shown.value.vars(&self.terms).len() >= pairs,
            columns,
        }
    }

    fn column(&self, shown: &Shown, index: usize) -> Column {
        let elements = shown.value.rows.iter().map(|row| row.tuple[index]).unique().collect_vec();
        let varies =
            |element: &Element| matches!(*element, Element::Number(num) if self.terms.as_constant(num).is_none());
        if elements.iter().any(varies) {
            return Column { labels: Vec::new(), is_named: false };
        }
        Column {
            labels: elements.iter().map(|&element| value_text(&self.element_value(element, &Vec::new()))).collect(),
            is_named: elements.iter().all(|element| matches!(element, Element::Atom(Atom { index: None, .. }))),
        }
    }
}
