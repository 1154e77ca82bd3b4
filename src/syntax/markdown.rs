//! Finds the Alloy in a Markdown file.

use crate::source::SourceFile;

/// The text with all but its `alloy` code blocks blanked out, so that every offset stays valid.
/// `None` if the file is not Markdown.
pub fn code(file: &SourceFile) -> Option<String> {
    let named = file.name.to_ascii_lowercase().ends_with(".md");
    // `---` is also a comment, so front matter alone does not settle it.
    let has_front_matter = file.text.starts_with("---\n") && has_code_block(&file.text);
    if !named && !has_front_matter {
        return None;
    }
    let mut code = String::with_capacity(file.text.len());
    let mut inside = false;
    for line in file.text.split_inclusive('\n') {
        if inside && !line.starts_with("```") {
            code.push_str(line);
        } else {
            inside = !inside && opens_code(line);
            code.extend(line.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        }
    }
    Some(code)
}

pub fn has_code_block(text: &str) -> bool {
    text.lines().any(opens_code)
}

fn opens_code(line: &str) -> bool {
    line.trim_end() == "```alloy"
}
