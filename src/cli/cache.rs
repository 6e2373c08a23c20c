//! What is slow to make, kept in the user's cache folder.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use etcetera::BaseStrategy;
use xxhash_rust::xxh3::{xxh3_128, xxh3_128_with_seed};

use super::files;

/// One file, named by a hash of all that its content depends on. It holds a checksum, and then the content.
pub(super) struct Entry {
    shelf: &'static str,
    key: u128,
}

impl Entry {
    pub fn new(shelf: &'static str, sources: &[&str]) -> Self {
        Self { shelf, key: xxh3_128(sources.join("\0").as_bytes()) }
    }

    /// `None` if it is missing or damaged.
    pub fn read(&self) -> Option<Vec<u8>> {
        let bytes = fs::read(self.folder().ok()?.join(self.name())).ok()?;
        let (checksum, content) = bytes.split_first_chunk()?;
        (*checksum == self.checksum(content)).then(|| content.to_vec())
    }

    pub fn write(&self, content: &[u8]) -> io::Result<()> {
        let folder = self.folder()?;
        let write =
            |file: &mut fs::File| file.write_all(&self.checksum(content)).and_then(|()| file.write_all(content));
        fs::create_dir_all(&folder)
            .and_then(|()| files::stream_atomically(&folder.join(self.name()), write))
            .map_err(|error| io::Error::other(format!("cannot write in {}: {error}", folder.display())))
    }

    fn folder(&self) -> io::Result<PathBuf> {
        Ok(etcetera::choose_base_strategy().map_err(io::Error::other)?.cache_dir().join("gnomon").join(self.shelf))
    }

    fn name(&self) -> String {
        format!("{:032x}", self.key)
    }

    /// It depends on the key, so that one entry cannot pass for another.
    fn checksum(&self, content: &[u8]) -> [u8; 16] {
        xxh3_128_with_seed(content, self.key as u64).to_le_bytes()
    }
}
