//! The table of parts in `docs/architecture.md` is true: it lists every part, and each uses only those above it.

use std::path::Path;

use itertools::Itertools;
use walkdir::WalkDir;

/// The names in the first column, by row.
fn rows() -> Vec<Vec<&'static str>> {
    let page = include_str!("../../docs/architecture.md");
    let table = page.lines().skip_while(|line| !line.starts_with("| `src/`")).skip(2);
    let cells = table.map_while(|line| line.strip_prefix('|')?.split('|').next());
    cells.map(|cell| cell.split('`').skip(1).step_by(2).collect()).collect()
}

#[test]
fn no_import_runs_upward() {
    let rows = rows();
    let row_of = |part: &str| rows.iter().position(|names| names.contains(&part));
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let mut upward = Vec::new();
    for entry in WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let relative = path.strip_prefix(&source).unwrap().with_extension("");
        let names = relative.iter().map(|name| name.to_str().unwrap()).collect_vec();
        let is_test = names.iter().any(|name| ["tests", "properties"].contains(name));
        if path.extension().is_none_or(|extension| extension != "rs")
            || is_test
            || ["lib", "main", "wasm"].contains(&names[0])
        {
            continue;
        }
        let own = row_of(names[0]).unwrap_or_else(|| panic!("the table lacks `{}`", names[0]));
        let text = std::fs::read_to_string(&path).unwrap();
        for line in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            for rest in line.split("crate::").skip(1) {
                let used = rest.split(|c: char| !c.is_alphanumeric()).next().unwrap();
                if row_of(used).is_none_or(|row| row > own) {
                    upward.push(format!("{}: {}", path.display(), line.trim()));
                }
            }
        }
    }
    assert!(upward.is_empty(), "{}", upward.join("\n"));
}
