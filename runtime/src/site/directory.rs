//! The directory, of which only what a search filters by stays in memory.

use std::ops::Deref;
use std::sync::Arc;

use anyhow::Result;
use shopsign_model::manifest::{self, Blob, Bundle, Card, Place};

use super::packs::Packs;
use super::shelf::{Shelf, Unavailable};

/// Where a site's directory lies.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    pub(super) bundle: Bundle,
    pub(super) directory: Blob,
    pub(super) cards: Blob,
}

pub(crate) struct Directory {
    stored: manifest::Directory,
    /// One for each card.
    pub(crate) rows: Vec<Row>,
    parts: Parts,
    shelf: Arc<Shelf>,
}

pub(crate) struct Row {
    pub(crate) place: Place,
    /// Its place among the directory's openings.
    pub(crate) opening: usize,
}

impl Directory {
    pub(super) async fn read(shelf: &Arc<Shelf>, parts: Parts) -> Result<Self, Unavailable> {
        let bytes = parts.directory.len.saturating_add(parts.cards.len);
        let (stored, rows) = shelf.read(bytes, move |packs| parts.read(packs)).await?;
        Ok(Self {
            stored,
            rows,
            parts,
            shelf: Arc::clone(shelf),
        })
    }

    /// That of the row at that place.
    pub(crate) async fn card(&self, at: usize) -> Result<Card, Unavailable> {
        let runs = (&self.runs[..], manifest::Directory::CARDS_IN_A_RUN);
        self.shelf
            .one_of_runs(self.parts.bundle, self.parts.cards, runs, at)
            .await
    }
}

impl Parts {
    fn read(self, packs: &Packs) -> Result<(manifest::Directory, Vec<Row>)> {
        let stored: manifest::Directory = packs.read_json(self.bundle, self.directory)?;
        let mut rows = Vec::with_capacity(stored.runs.len() * manifest::Directory::CARDS_IN_A_RUN);
        for run in &stored.runs {
            let cards: Vec<Card> = packs.read_json(self.bundle, run.within(self.cards))?;
            rows.extend(cards.into_iter().map(|card| Row {
                place: Place {
                    city: None,
                    ..card.place
                },
                opening: card.opening,
            }));
        }
        Ok((stored, rows))
    }
}

impl Deref for Directory {
    type Target = manifest::Directory;

    fn deref(&self) -> &Self::Target {
        &self.stored
    }
}
