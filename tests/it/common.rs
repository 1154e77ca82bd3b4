//! Runs the `temper` program as a user would.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

/// How a run of the program ended.
#[derive(Debug, PartialEq, Eq)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    /// The objects on standard output, one a line.
    pub fn json_lines(&self) -> Vec<Value> {
        self.stdout
            .lines()
            .map(|line| serde_json::from_str(line).unwrap_or_else(|_| panic!("not JSON: {self:#?}")))
            .collect()
    }

    /// The only object on standard output.
    pub fn json(&self) -> Value {
        let [only] = self.json_lines().try_into().unwrap_or_else(|_| panic!("not one line: {self:#?}"));
        only
    }

    /// Asserts the exit status, and that each phrase is somewhere in the output.
    #[track_caller]
    pub fn assert(&self, status: i32, phrases: &[&str]) {
        let output = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{output}");
        for phrase in phrases {
            assert!(output.contains(phrase), "`{phrase}` is not in:\n{output}");
        }
    }
}

pub fn program(folder: &Path, arguments: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_temper"));
    command.current_dir(folder).args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn finish(child: std::process::Child) -> Run {
    let output = child.wait_with_output().expect("the program ends");
    let text = |bytes| String::from_utf8(bytes).expect("the output is UTF-8");
    Run {
        status: output.status.code().expect("no signal ends it"),
        stdout: text(output.stdout),
        stderr: text(output.stderr),
    }
}

fn run_in(folder: &Path, arguments: &[&str], input: &str) -> Run {
    let mut child = program(folder, arguments).spawn().expect("the program starts");
    // The program need not read all that it is given.
    let _ = child.stdin.take().expect("the input is a pipe").write_all(input.as_bytes());
    finish(child)
}

/// Runs the program in the project's root.
pub fn temper(arguments: &[&str]) -> Run {
    run_in(Path::new(env!("CARGO_MANIFEST_DIR")), arguments, "")
}

/// The text of each file below a folder, by its path from there.
pub fn tree(folder: &Path) -> BTreeMap<String, String> {
    let entry = |entry: std::fs::DirEntry| {
        let (name, path) = (entry.file_name().into_string().expect("the name is UTF-8"), entry.path());
        if path.is_dir() {
            tree(&path).into_iter().map(|(inner, text)| (format!("{name}/{inner}"), text)).collect()
        } else {
            vec![(name, std::fs::read_to_string(path).expect("the file is text"))]
        }
    };
    std::fs::read_dir(folder).expect("the folder is there").flatten().flat_map(entry).collect()
}

/// The files of the project's `specs` folder.
pub fn specs() -> BTreeMap<String, String> {
    tree(&Path::new(env!("CARGO_MANIFEST_DIR")).join("specs"))
}

/// A temporary folder to run the program in.
pub struct Folder(TempDir);

impl Folder {
    /// Holds these files, given by name and text.
    pub fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(tempfile::tempdir().expect("a temporary folder can be made"));
        for (name, text) in files {
            let path = folder.path(name);
            std::fs::create_dir_all(path.parent().expect("it lies in the folder")).expect("the folder is writable");
            std::fs::write(path, text).expect("the folder is writable");
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("cannot read {name}: {error}"))
    }

    pub fn temper(&self, arguments: &[&str]) -> Run {
        self.temper_reading(arguments, "")
    }

    pub fn temper_reading(&self, arguments: &[&str], input: &str) -> Run {
        run_in(self.0.path(), arguments, input)
    }
}

/// Runs `temper check` on a text, as the file `m.als`.
pub fn check(text: &str, flags: &[&str]) -> Run {
    Folder::with(&[("m.als", text)]).temper(&[&["check", "m.als"], flags].concat())
}

/// One text field of each object in a list.
pub fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    let objects = list.as_array().unwrap_or_else(|| panic!("not a list: {list}"));
    objects.iter().map(|object| object[field].as_str().unwrap_or_else(|| panic!("no `{field}` in {object}"))).collect()
}

/// The values of `--solver` that name a solver of this build.
pub fn solvers() -> impl Iterator<Item = &'static str> {
    std::iter::once("varisat").chain(cfg!(cadical).then_some("cadical"))
}
