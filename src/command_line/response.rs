//! Response files: `@file` stands for the arguments in that file.

use std::path::Path;

use hlslc_frontend::source::describe_lookalike;

use crate::{Files, OptionError, Source};

const MAX_DEPTH: usize = 32;
const MAX_ARGUMENTS: usize = 1 << 20;

/// Replaces each `@file` with the arguments in that file, which may name more such files.
///
/// White space separates arguments unless it is in double quotes, `\"` is a quote, and a line that
/// starts with `#` is a comment. A nested file is looked for as it is named, and then beside the
/// file that names it.
pub fn expand_response_files<S: AsRef<str>>(
    arguments: impl IntoIterator<Item = S>,
    files: &dyn Files,
) -> Result<Vec<String>, OptionError> {
    let mut expander = Expander { files, expanded: Vec::new(), seen: 0 };
    for argument in arguments {
        expander.add(argument.as_ref().into(), Path::new(""), 0).map_err(OptionError)?;
    }
    Ok(expander.expanded)
}

struct Expander<'a> {
    files: &'a dyn Files,
    expanded: Vec<String>,
    /// Counts the names of files too.
    seen: usize,
}

impl Expander<'_> {
    fn add(&mut self, argument: String, folder: &Path, depth: usize) -> Result<(), String> {
        self.seen += 1;
        let Some(path) = argument.strip_prefix('@') else {
            self.expanded.push(argument);
            return Ok(());
        };
        if depth == MAX_DEPTH || self.seen > MAX_ARGUMENTS {
            return Err(format!(
                "'{argument}' passes the limit of {MAX_DEPTH} nested response files or \
                 {MAX_ARGUMENTS} arguments; does it name itself?"
            ));
        }
        let file = self.open(path, folder)?;
        let folder = Path::new(file.path()).parent().unwrap_or(folder);
        for (number, line) in (1..).zip(file.text().lines()) {
            let words = split(line).map_err(|why| format!("{}:{number}: {why}", file.path()))?;
            words.into_iter().try_for_each(|word| self.add(word, folder, depth + 1))?;
        }
        Ok(())
    }

    fn open(&self, path: &str, folder: &Path) -> Result<Source, String> {
        let read =
            |at: &str| self.files.read(at).map_err(|why| format!("cannot read '{at}': {why}"));
        match read(path)? {
            Some(file) => Ok(file),
            None => read(&folder.join(path.replace('\\', "/")).to_string_lossy())?
                .ok_or_else(|| format!("cannot read '{path}': there is no such file")),
        }
    }
}

/// Splits as Windows does, but lets a quoted folder end in a backslash.
fn split(line: &str) -> Result<Vec<String>, String> {
    let mut words = Vec::new();
    let mut rest = if line.trim_start().starts_with('#') { "" } else { line };
    loop {
        rest = rest.trim_start_matches(|it: char| it.is_ascii_whitespace());
        if rest.is_empty() {
            return Ok(words);
        }
        words.push(take_word(&mut rest)?);
    }
}

fn take_word(rest: &mut &str) -> Result<String, String> {
    let is_break = |text: &str| text.chars().next().is_none_or(|it| it.is_ascii_whitespace());
    let (mut word, mut is_quoted) = (String::new(), false);
    while let Some(character) = rest.chars().next().filter(|_| is_quoted || !is_break(rest)) {
        let after_slashes = rest.trim_start_matches('\\');
        let slashes = &rest[..rest.len() - after_slashes.len()];
        *rest = match after_slashes.strip_prefix('"') {
            Some(after) if is_quoted && slashes.is_empty() && after.starts_with('"') => {
                word.push('"');
                &after[1..]
            }
            Some(after) => {
                let is_odd = slashes.len() % 2 == 1;
                let ends_folder =
                    is_quoted && is_break(after) && word.matches('"').count() % 2 == 0;
                word += if is_odd && ends_folder { slashes } else { &slashes[..slashes.len() / 2] };
                if is_odd && !ends_folder {
                    word.push('"')
                } else {
                    is_quoted = !is_quoted
                }
                after
            }
            None if !slashes.is_empty() => {
                word += slashes;
                after_slashes
            }
            None => {
                // A path may hold an apostrophe or a dash, but seldom starts with one.
                let is_suspect =
                    word.is_empty() || character.is_whitespace() || "“”".contains(character);
                if let Some(lookalike) =
                    describe_lookalike(character).filter(|_| is_suspect && !is_quoted)
                {
                    return Err(lookalike);
                }
                word.push(character);
                &rest[character.len_utf8()..]
            }
        };
    }
    Ok(word)
}
