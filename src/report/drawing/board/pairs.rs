//! Boards that are one relation: `Row -> Col -> Value`, or `Row -> Col` for the squares that are marked.

use std::collections::BTreeSet;

use itertools::Itertools;

use super::coordinates::{name_row_and_column, names_board};
use super::{Board, Content, Lead, Places, Survey, headers};
use crate::model::SigId;

pub fn find(survey: &Survey, series: usize) -> Option<Board> {
    let lead = survey.lead(series);
    let is_owned = survey.projection.keeps_owner(&survey.catalogue.series[series]);
    with_lead(survey, series, if is_owned { lead? } else { Lead::None })
}

fn with_lead(survey: &Survey, index: usize, lead: Lead) -> Option<Board> {
    let model = survey.names.model;
    let series = &survey.catalogue.series[index];
    let start = usize::from(lead != Lead::None);
    let sorts = survey.sorts(index);
    let (&[row, column], value) = sorts.get(start..)?.split_first_chunk()?;
    let sigs = [survey.coordinate(row)?, survey.coordinate(column)?];
    let has_one_value_each =
        survey.frames.iter().all(|frame| frame.relations[index].iter().map(|tuple| &tuple[..start + 2]).all_unique());
    if value.len() > 1 || !has_one_value_each {
        return None;
    }
    let used: BTreeSet<_> = survey.tuples(index).map(|tuple| [tuple[start], tuple[start + 1]]).collect();
    let sides = survey.sides(sigs, &used)?;

    let owner = series.field.map(|id| model[id].owner);
    let [row_name, column_name] = sigs.map(|sig| model[sig].name.as_str());
    let has_named_sides = name_row_and_column(row_name, column_name) || name_row_and_column(column_name, row_name);
    let is_named =
        has_named_sides || names_board(&series.label) || owner.is_some_and(|it| names_board(&model[it].name));
    let is_shaped = match *value {
        // Any relation between numbers or ordered atoms has this shape.
        [] => false,
        // `Node -> Node -> Int` is a graph with weights, and `Int -> Int -> Int` an operation.
        [Some(SigId::INT)] if sigs[0] == sigs[1] => sigs[0] != SigId::INT && survey.is_named_as_index(sigs[0]),
        // `State -> Input -> State` is a machine.
        [value] if sigs.map(Some).contains(&value) => sigs[0] == sigs[1] && survey.is_named_as_index(sigs[0]),
        _ => sides[0].len() == sides[1].len() || used.len() == sides[0].len() * sides[1].len(),
    };
    (is_named || is_shaped).then(|| Board {
        key: format!("{}/grid", series.key),
        title: series.label.clone(),
        headers: headers(survey.names, &sides),
        sorts: sigs.to_vec(),
        named: owner.into_iter().collect(),
        skeleton: Vec::new(),
        unseen: Vec::new(),
        contents: vec![Content { series: index, lead }],
        places: Places::Pairs(sides),
    })
}
