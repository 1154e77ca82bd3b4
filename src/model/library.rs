//! The built-in `util` modules.

macro_rules! modules {
    ($($name:literal),*) => {
        &[$((concat!("util/", $name), include_str!(concat!("library/", $name, ".als")))),*]
    };
}

/// Each path with its text, the most used first.
pub const MODULES: &[(&str, &str)] = modules![
    "integer", "ordering", "boolean", "relation", "graph", "sequniv", "natural", "ternary", "seqrel", "sequence",
    "time"
];

pub fn text(path: &str) -> Option<&'static str> {
    MODULES.iter().find(|(name, _)| *name == path).map(|(_, text)| *text)
}

/// Whether a module is opened with a signature.
pub fn has_parameter(path: &str) -> bool {
    text(path).and_then(|text| text.lines().next()).is_some_and(|header| header.contains('['))
}

/// The first module that declares a name.
pub fn declaring(name: &str) -> Option<&'static str> {
    MODULES.iter().map(|(path, _)| *path).find(|path| declares(path, name))
}

pub fn declares(path: &str, name: &str) -> bool {
    let is_its_line = |line: &str| {
        let mut words = line.split(|c: char| !c.is_alphanumeric());
        words.any(|word| matches!(word, "sig" | "fun" | "pred")) && words.next() == Some(name)
    };
    let is_public = |line: &&str| !line.starts_with("private") && !line.starts_with("//");
    text(path).is_some_and(|text| text.lines().filter(is_public).any(is_its_line))
}
