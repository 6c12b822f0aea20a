//! Tools that the client runs.

use std::sync::Arc;

use cellar::{Reply, Tool, Tools};
use serde::Serialize;
use serde_json::value::RawValue;

use crate::wire::Peer;

pub struct ClientTools {
    pub peer: Arc<Peer>,
    pub session: String,
    pub list: Vec<Tool>,
    pub accepts_drafts: bool,
}

impl Tools for ClientTools {
    fn list(&self) -> &[Tool] {
        &self.list
    }

    fn accepts_drafts(&self) -> bool {
        self.accepts_drafts
    }

    fn call(&self, name: &str, args: &RawValue, reply: Reply) {
        #[derive(Serialize)]
        struct Call<'a> {
            session: &'a str,
            name: &'a str,
            args: &'a RawValue,
        }
        self.peer.call("tool", Call { session: &self.session, name, args }, reply);
    }
}
