//! Writes a pack only once it is known to differ from the earlier one.

use std::fs;

use anyhow::{Context, Result};
use shopsign_model::manifest::Pack;

use super::folder::Folder;
use super::pack::Packer;
use super::record::Published;

pub(super) struct Repack<'a> {
    folder: &'a Folder,
    number: u8,
    earlier: Option<(Pack, fs::File)>,
    packer: Option<Packer>,
    /// How many of the batch's businesses it has.
    count: usize,
}

impl<'a> Repack<'a> {
    pub(super) fn new(folder: &'a Folder, number: u8, earlier: Option<(Pack, fs::File)>) -> Self {
        Self {
            folder,
            number,
            earlier,
            packer: None,
            count: 0,
        }
    }

    /// The packer, once it has all the businesses so far.
    pub(super) fn caught_up(&mut self, published: &mut [Published<'_>]) -> Result<&mut Packer> {
        let packer = match self.packer.take() {
            Some(packer) => packer,
            None => Packer::new(self.number, &self.folder.workspace())?,
        };
        let packer = self.packer.insert(packer);
        for reused in published
            .iter_mut()
            .skip(self.count)
            .filter(|one| !one.is_new)
        {
            let (_, earlier) = self.earlier.as_mut().context("a pack is missing")?;
            let entry = &mut reused.record.entry;
            entry.bundle = packer.copy(earlier, entry.bundle)?;
        }
        self.count = published.len();
        Ok(packer)
    }

    pub(super) fn finish(
        mut self,
        published: &mut [Published<'_>],
        is_as_before: bool,
    ) -> Result<Option<Pack>> {
        if published.is_empty() {
            return Ok(None);
        }
        if is_as_before {
            return Ok(self.earlier.map(|(pack, _)| pack));
        }
        self.caught_up(published)?;
        self.packer.map(Packer::finish).transpose()
    }
}
