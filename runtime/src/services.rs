//! What outlives a snapshot of the site, and is handed to every call.

use crate::clock::Clock;
use crate::store::{Lead, Store};

/// Is told of each new lead.
pub type LeadListener = Box<dyn Fn(&Lead) + Send + Sync>;

/// The long-lived parts of a running server.
pub struct Services {
    /// Where leads are kept.
    pub store: Store,
    /// The time.
    pub clock: Clock,
    /// The preview uses this to print leads.
    pub on_lead: Option<LeadListener>,
}
