//! Picks commands by name, glob or index.

use itertools::Itertools;

use crate::model::Model;
use crate::report::title;
use crate::source::{Code, Diagnostic};

/// The indices of the commands that some selector matches, in the model's order; with no selector, all.
/// A selector that matches nothing is an error.
pub fn select(model: &Model, selectors: &[String]) -> Result<Vec<usize>, Diagnostic> {
    let matches = |selector: &str, index: usize| match selector.parse::<usize>() {
        Ok(wanted) => wanted == index,
        Err(_) => fits(&selector.chars().collect_vec(), &model.commands[index].label),
    };
    let all = 0..model.commands.len();
    if let Some(idle) = selectors.iter().find(|selector| !all.clone().any(|index| matches(selector, index))) {
        let file = &model.sources.file(Default::default()).name;
        let list =
            model.commands.iter().enumerate().map(|(index, command)| format!("\n{index:>3}  {}", title(command)));
        let message = format!("no command of {file} matches `{idle}`");
        let hint = format!("give a name, a glob or an index of one of these:{}", list.format(""));
        return Err(Diagnostic::error(Code::NoSuchCommand, message).hint(hint));
    }
    Ok(all.filter(|&index| selectors.is_empty() || selectors.iter().any(|selector| matches(selector, index))).collect())
}

/// `*` stands for any characters and `?` for one.
fn fits(pattern: &[char], label: &str) -> bool {
    // After each symbol, `reached[n]` says whether the pattern so far fits the first `n` characters.
    let label = label.chars().collect_vec();
    let mut reached = (0..=label.len()).map(|length| length == 0).collect_vec();
    for &symbol in pattern {
        let step = |length: usize| match symbol {
            '*' => reached[..=length].contains(&true),
            _ => length > 0 && reached[length - 1] && (symbol == '?' || symbol == label[length - 1]),
        };
        reached = (0..=label.len()).map(step).collect();
    }
    reached[label.len()]
}
