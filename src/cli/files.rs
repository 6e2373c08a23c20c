//! Finding, reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use walkdir::{DirEntry, WalkDir};

use super::interrupt;
use crate::language::{self};
use crate::logic::{Content, Statement};

/// The greatest size of a file, in megabytes.
#[derive(Clone, Copy)]
pub(super) struct Limit(u64);

pub(super) const PROBLEM_LIMIT: Limit = Limit(10);
pub(super) const TABLE_LIMIT: Limit = Limit(1000);
pub(super) const CERTIFICATE_LIMIT: Limit = Limit(1000);
/// How large a file of another extension may be, and still be tried as a problem.
const LOOKALIKE_LIMIT: Limit = Limit(1);
/// How much of it is tried first, so that a long table is not parsed for nothing.
const HEAD_BYTES: usize = 4096;
/// As many links in a row as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, PartialEq)]
pub(super) enum Input {
    /// `-` is standard input.
    File(PathBuf),
    Argument(String),
    /// A folder that gave no file, and why.
    Folder(PathBuf, String),
}

pub(super) struct Unreadable {
    /// 0 if the fault is at no line.
    pub line: usize,
    pub message: String,
}

/// The paths, with each folder replaced by the visible problem files beneath it in order of name.
pub(super) fn problems(paths: Vec<PathBuf>) -> Vec<Input> {
    let expand = |path: PathBuf| {
        if !path.is_dir() {
            return vec![Input::File(path)];
        }
        let is_visible =
            |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b".");
        let walk = WalkDir::new(&path).sort_by_file_name().into_iter().filter_entry(is_visible);
        let found = walk.filter_map(|entry| match entry {
            // Office programs name their lock files so. Those of other editors are hidden.
            Ok(entry) if entry.file_name().as_encoded_bytes().starts_with(b"~$") => None,
            Ok(entry) => is_problem(entry.path()).then(|| Input::File(entry.into_path())),
            Err(error) => Some(Input::Folder(path.clone(), error.to_string())),
        });
        let found: Vec<_> = found.collect();
        if found.is_empty() { vec![Input::Folder(path, "it holds no *.gnomon file".to_owned())] } else { found }
    };
    paths.into_iter().flat_map(expand).collect()
}

fn is_problem(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "gnomon") && !path.is_dir()
}

/// Whether a file is a problem by its name, or by what it holds.
pub(super) fn holds_problem(path: &Path) -> bool {
    let opens_well = |source: &String| {
        let head = language::parse(&source[..source.floor_char_boundary(HEAD_BYTES)]);
        head.statements.first().is_none_or(|first| first.content.is_ok())
    };
    let asks = |source: String| {
        // Results begin with the definitions too, but no line of theirs opens with a question.
        let opens_a_line = |start: usize| source[..start].rsplit('\n').next().is_none_or(|lead| lead.trim().is_empty());
        let is_definition = |content: &Content| {
            matches!(content, Content::Let(_) | Content::Game(_) | Content::Sequences(..) | Content::Assume { .. })
        };
        let statements = language::parse(&source).statements;
        let is_whole = statements.iter().all(|statement| statement.content.is_ok());
        let is_question = |x: &Statement| x.content.as_ref().is_ok_and(|content| !is_definition(content));
        statements.iter().any(|statement| is_question(statement) && (is_whole || opens_a_line(statement.span.start)))
    };
    links(path).any(|path| path.extension().is_some_and(|end| end.eq_ignore_ascii_case("gnomon")))
        || Input::File(path.to_owned()).read(LOOKALIKE_LIMIT).ok().filter(opens_well).is_some_and(asks)
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Folder(path, _) => path.display().to_string(),
            Self::Argument(_) => "<eval>".to_owned(),
        }
    }

    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::File(path) if path.as_os_str() == "-" => Some(Path::new("/dev/stdin")),
            Self::File(path) => Some(path),
            _ => None,
        }
    }

    pub fn read(&self, Limit(megabytes): Limit) -> Result<String, Unreadable> {
        let fault = |line, cause: String| Unreadable { line, message: format!("cannot read {}: {cause}", self.name()) };
        let reader: Box<dyn Read> = match self {
            Self::Argument(text) => return Ok(text.clone()),
            Self::Folder(_, cause) => return Err(fault(0, cause.clone())),
            Self::File(path) if path.as_os_str() == "-" => Box::new(io::stdin()),
            Self::File(path) => Box::new(File::open(path).map_err(|error| fault(0, error.to_string()))?),
        };
        let (mut bytes, limit) = (Vec::new(), megabytes * 1_000_000);
        if reader.take(limit + 1).read_to_end(&mut bytes).map_err(|error| fault(0, error.to_string()))? as u64 > limit {
            return Err(fault(0, format!("it is past the limit of {megabytes} MB")));
        }
        let (text, encoding, malformed) = encoding_rs::UTF_8.decode(&bytes);
        // A lone CR ends a line too; otherwise a comment would swallow the rest of the file.
        let text = text.split("\r\n").map(|part| part.replace('\r', "\n")).collect::<Vec<_>>().join("\r\n");
        if malformed {
            let line =
                1 + text.chars().take_while(|&c| c != char::REPLACEMENT_CHARACTER).filter(|&c| c == '\n').count();
            return Err(fault(line, format!("line {line} is not valid {}; save the file as UTF-8", encoding.name())));
        }
        Ok(text)
    }
}

/// The path, and then each that a symbolic link leads on to. The last need not exist.
pub(super) fn links(path: &Path) -> impl Iterator<Item = PathBuf> {
    let next = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(Path::new(".").join(path)), next).take(MOST_LINKS)
}

/// Whether two paths lead to one file, which need not exist yet.
pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path| {
        let path = links(path).last()?;
        fs::canonicalize(&path).ok().or_else(|| Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?)))
    };
    place(one).is_some_and(|one| Some(one) == place(other))
}

/// A temporary file that is to take the place of another.
pub(super) struct Draft {
    file: NamedTempFile,
    target: PathBuf,
}

impl Draft {
    pub fn new(path: &Path) -> io::Result<Self> {
        // Renaming over a link would replace it, where the user meant to write through it.
        let target = links(path).last().unwrap_or_default();
        let names_folder = path.to_string_lossy().trim_end_matches('.').ends_with(std::path::is_separator);
        let permissions = match fs::metadata(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound && !names_folder => None,
            Err(error) => return Err(error),
            Ok(old) if !old.is_file() => return Err(io::Error::other("it is not a file")),
            Ok(old) if old.permissions().readonly() => return Err(io::Error::other("it is read-only")),
            // Renaming asks only the folder, so the file is asked here.
            Ok(old) => File::options().write(true).open(path).map(|_| Some(old.permissions()))?,
        };
        let (folder, mut temporaries) = (target.parent().unwrap_or(Path::new(".")), interrupt::temporaries());
        let file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        temporaries.retain(|path| path.exists());
        temporaries.push(file.path().to_owned());
        permissions.map_or(Ok(()), |permissions| file.as_file().set_permissions(permissions))?;
        Ok(Self { file, target })
    }
}

/// Leaves either the old file or the whole of the new one.
pub(super) fn write_atomically(path: &Path, text: &str) -> io::Result<()> {
    stream_atomically(path, |file| file.write_all(text.as_bytes()))
}

/// Leaves the old file, unless `write` succeeds.
pub(super) fn stream_atomically<E: From<io::Error>>(
    path: &Path,
    write: impl FnOnce(&mut File) -> Result<(), E>,
) -> Result<(), E> {
    let Draft { mut file, target } = Draft::new(path)?;
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(target).map_err(io::Error::from)?;
    Ok(())
}
