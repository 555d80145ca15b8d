//! The parts of a zipped workbook, and the links between them.

use super::damaged;
use super::xml::{self, Node};
use crate::{Result, files, limits};
use std::collections::HashMap;
use std::io::{Cursor, Read};

/// Each part by its name in small letters, since Excel ignores their case.
pub(super) struct Archive(HashMap<String, Vec<u8>>);

/// A link from one part to another.
pub(super) struct Link {
    pub id: String,
    /// The last word of its type, such as `worksheet`.
    pub kind: String,
    pub part: String,
}

impl Archive {
    /// The size is counted while unpacking, since the archive's directory may lie.
    pub fn unpack(bytes: &[u8]) -> Result<Self> {
        let mut zip = zip::ZipArchive::new(Cursor::new(bytes)).map_err(damaged)?;
        let mut parts = HashMap::new();
        let mut size = 0;
        for index in 0..zip.len() {
            let member = zip.by_index(index).map_err(damaged)?;
            files::check_size("it", member.size().saturating_add(size))?;
            let name = String::from_utf8_lossy(member.name_raw()).replace('\\', "/");
            let mut content = Vec::new();
            let mut within_limit = member.take(limits::FILE_BYTES as u64 + 1 - size);
            size += within_limit.read_to_end(&mut content).map_err(damaged)? as u64;
            files::check_size("it", size)?;
            parts.insert(name.to_lowercase(), content);
        }
        Ok(Self(parts))
    }

    pub fn has(&self, name: &str) -> bool {
        !self.part(name).is_empty()
    }

    /// A part that is absent is empty.
    pub fn part(&self, name: &str) -> &[u8] {
        self.0.get(&name.to_lowercase()).map_or(&[], Vec::as_slice)
    }

    /// The links of a part, or of the whole package for an empty name.
    pub fn links(&self, name: &str) -> Result<Vec<Link>> {
        let (folder, file) = name.rsplit_once('/').unwrap_or(("", name));
        let listing = resolve(folder, &format!("_rels/{file}.rels"));
        let mut links = Vec::new();
        xml::walk(self.part(&listing), |node| {
            if let Node::Open("Relationship", link) = node {
                let kind = link.get("Type").unwrap_or_default();
                links.push(Link {
                    id: link.get("Id").unwrap_or_default().into(),
                    kind: kind.rsplit('/').next().unwrap_or_default().to_owned(),
                    part: resolve(folder, &link.get("Target").unwrap_or_default()),
                });
            }
            Ok(())
        })?;
        Ok(links)
    }

    /// The names of the parts of one kind to which a part links.
    pub fn linked(&self, name: &str, kind: &str) -> Result<Vec<String>> {
        let links = self.links(name)?.into_iter();
        Ok(links
            .filter(|link| link.kind == kind)
            .map(|link| link.part)
            .collect())
    }
}

fn resolve(folder: &str, target: &str) -> String {
    let start = if target.starts_with('/') { "" } else { folder };
    let mut path = Vec::new();
    for step in start.split('/').chain(target.split(['/', '\\'])) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}
