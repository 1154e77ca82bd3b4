//! Runs the `console` blocks of Markdown files, so that quoted output is what the program prints.
//!
//! A block holds lines that start with `$ temper`, or `$ printf '…' | temper`, each followed by its whole output.
//! In that output a line of `...` stands for any number of lines.

use itertools::Itertools;

use crate::common::{Folder, specs};

/// A quoted command.
pub struct Quote<'a> {
    /// What follows `console` on the block's fence.
    pub tag: &'a str,
    command: &'a str,
    output: Vec<&'a str>,
}

pub fn quotes(markdown: &str) -> Vec<Quote<'_>> {
    let (mut quotes, mut block) = (Vec::<Quote>::new(), None);
    for line in markdown.lines() {
        match (block, line.strip_prefix("$ ")) {
            _ if line.starts_with("```") => block = line.strip_prefix("```console").map(str::trim),
            (Some(tag), Some(command)) => quotes.push(Quote { tag, command, output: Vec::new() }),
            (Some(_), None) => quotes.last_mut().expect("a block starts with a command").output.push(line),
            (None, _) => {}
        }
    }
    quotes
}

impl Quote<'_> {
    /// Panics unless the command, run in the folder, prints what is quoted.
    pub fn confirm(&self, folder: &Folder) {
        let piped = self.command.strip_prefix("printf '").and_then(|rest| rest.split_once("' | "));
        let (input, command) = piped.unwrap_or(("", self.command));
        let line = command.strip_prefix("temper ").expect("only temper is quoted");
        let stretches = line.split('\'').zip([false, true].into_iter().cycle());
        let words =
            stretches.flat_map(|(text, quoted)| if quoted { vec![text] } else { text.split_whitespace().collect() });
        let run = folder.temper_reading(&words.collect_vec(), &input.replace("\\n", "\n"));
        // A terminal shows either stream first.
        let [printed, swapped] = [[&run.stdout, &run.stderr], [&run.stderr, &run.stdout]].map(|it| it.iter().join(""));
        let agrees =
            [&printed, &swapped].iter().any(|it| fits(&self.output, &it.lines().map(str::trim_end).collect_vec()));
        assert!(agrees, "`{}` is quoted as\n{}\nbut prints\n{printed}", self.command, self.output.join("\n"));
    }
}

fn fits(quoted: &[&str], printed: &[&str]) -> bool {
    match quoted.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if line.trim() == "..." => (0..=printed.len()).any(|skip| fits(rest, &printed[skip..])),
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

#[test]
#[cfg_attr(not(cadical), ignore = "the docs quote the instances that CaDiCaL finds")]
fn the_docs_quote_what_the_program_prints() {
    let files = specs().into_iter().map(|(path, text)| (format!("specs/{path}"), text)).collect_vec();
    for page in ["README", "docs/cli", "docs/lab", "docs/course"] {
        let folder = Folder::with(&files.iter().map(|(path, text)| (path.as_str(), text.as_str())).collect_vec());
        let text = std::fs::read_to_string(format!("{}/{page}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let quotes = quotes(&text);
        assert!(!quotes.is_empty(), "{page}");
        quotes.iter().for_each(|quote| quote.confirm(&folder));
    }
}

#[test]
fn the_page_on_games_quotes_what_the_solvers_print() {
    let quotes = quotes(include_str!("../../docs/games.md"));
    assert!(!quotes.is_empty());
    let folder = Folder::with(&[]);
    for quote in quotes {
        quote.confirm(&folder);
    }
}

/// In these pages a paragraph that starts with a file's name comes before the `alloy` or `toml` block that holds the file.
#[test]
fn the_docs_show_what_their_own_models_give() {
    for page in ["diff", "grade", "language", "mutate", "solve", "synthesize", "verify"] {
        let text = std::fs::read_to_string(format!("{}/docs/{page}.md", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let text = text.replace("```toml\n", "```alloy\n");
        let files = text.split("\n\n```alloy\n").tuple_windows().map(|(before, rest)| {
            let name = before.rsplit("\n\n").next().and_then(|paragraph| paragraph.split('`').nth(1));
            (name.expect("the file is named"), rest.split("```").next().unwrap_or_default())
        });
        let (folder, quotes) = (Folder::with(&files.collect_vec()), quotes(&text));
        assert!(!quotes.is_empty(), "{page}");
        quotes.iter().for_each(|quote| quote.confirm(&folder));
    }
}

#[test]
fn only_an_ellipsis_lets_lines_differ() {
    assert!(fits(&["a", "  ...", "d"], &["a", "b", "c", "d"]));
    for printed in [&["a", "b"][..], &["b", "d"], &["a", "d", "e"]] {
        assert!(!fits(&["a", "...", "d"], printed), "{printed:?}");
    }
}
