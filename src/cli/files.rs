//! Finding, reading and writing the user's files.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The greatest size of a file, in megabytes.
#[derive(Clone, Copy)]
pub(super) struct Limit(u64);

pub(super) const PROBLEM_LIMIT: Limit = Limit(10);
pub(super) const TABLE_LIMIT: Limit = Limit(1000);
pub(super) const CERTIFICATE_LIMIT: Limit = Limit(1000);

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

/// The paths, with each folder replaced by the problem files beneath it in order of name.
pub(super) fn problems(paths: Vec<PathBuf>) -> Vec<Input> {
    let expand = |path: PathBuf| {
        if !path.is_dir() {
            return vec![Input::File(path)];
        }
        let found = WalkDir::new(&path).sort_by_file_name().into_iter().filter_map(|entry| match entry {
            Ok(entry) => is_problem(entry.path()).then(|| Input::File(entry.into_path())),
            Err(error) => Some(Input::Folder(path.clone(), error.to_string())),
        });
        let found: Vec<_> = found.collect();
        if found.is_empty() { vec![Input::Folder(path, "it holds no *.gnomon file".to_owned())] } else { found }
    };
    paths.into_iter().flat_map(expand).collect()
}

pub(super) fn is_problem(path: &Path) -> bool {
    path.extension().is_some_and(|end| end == "gnomon") && !path.is_dir()
}

impl Input {
    pub fn name(&self) -> String {
        match self {
            Self::File(path) | Self::Folder(path, _) => path.display().to_string(),
            Self::Argument(_) => "<eval>".to_owned(),
        }
    }

    pub fn is_at(&self, other: &Path) -> bool {
        let Self::File(path) = self else { return false };
        fs::canonicalize(path).is_ok_and(|path| fs::canonicalize(other).is_ok_and(|other| path == other))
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

/// Whether two paths lead to one file, which need not exist yet.
pub(super) fn is_same(one: &Path, other: &Path) -> bool {
    let place = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        fs::canonicalize(&path).ok().or_else(|| Some(fs::canonicalize(path.parent()?).ok()?.join(path.file_name()?)))
    };
    place(one).is_some_and(|one| Some(one) == place(other))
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
    // Renaming over a link or a device would replace it, where the user meant to write through it.
    let path = &fs::canonicalize(path).unwrap_or_else(|_| path.to_owned());
    let old = fs::metadata(path).ok();
    if old.as_ref().is_some_and(|old| !old.is_file()) {
        return write(&mut File::create(path)?);
    }
    let folder = path.parent().unwrap_or(Path::new("."));
    let mut file = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
    if let Some(old) = old {
        file.as_file().set_permissions(old.permissions())?;
    }
    write(file.as_file_mut())?;
    file.as_file().sync_all()?;
    file.persist(path).map_err(io::Error::from)?;
    Ok(())
}
