//! How commands open a session, step back in it and close it.

use std::path::PathBuf;

use cellar::{Access, Cellar, Channel, Options, Session};

use crate::console::print;

/// Which session runs cells, where, and with what rights.
#[derive(clap::Args)]
pub struct Place {
    /// Keep state in this stored session
    #[arg(long, value_name = "NAME", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    pub session: Option<String>,
    /// The folder of the cells, and their workspace
    #[arg(long, value_name = "DIR")]
    pub cwd: Option<PathBuf>,
    /// What cells may do. The default is danger-full-access, and under `mcp` workspace-write
    #[arg(long, value_name = "MODE")]
    pub access: Option<Access>,
}

impl Place {
    pub fn open(self, cellar: &Cellar, usual_access: Access) -> cellar::Result<(Session, Options)> {
        if let Some(missing) = self.cwd.as_ref().filter(|folder| !folder.is_dir()) {
            return Err(cellar::Error::NoFolder(missing.clone()));
        }
        let session = self.session.map_or_else(|| cellar.scratch_session(), |name| cellar.session(name));
        Ok((session, Options { cwd: self.cwd, access: self.access.unwrap_or(usual_access), ..Options::default() }))
    }
}

/// Shows what a session still has to say, and fails if its last changes are about to be lost.
pub fn close(session: &Session) -> anyhow::Result<()> {
    let left = session.close().wait().map_err(|error| anyhow::anyhow!("the last changes are lost: {error}"))?;
    left.iter().for_each(|line| print(Channel::Stderr, &format!("{line}\n")));
    Ok(())
}

/// Says which cell it took back, since one that only looked at something counts too.
pub fn undo(session: &Session) -> cellar::Result<()> {
    let last = session.history().wait()?.cells.pop();
    session.undo().wait()?;
    if let Some(cell) = last {
        print(
            Channel::Stderr,
            &format!("undid cell {}: {}\n", cell.number, cell.source.trim().lines().next().unwrap_or_default()),
        );
    }
    Ok(())
}
