//! The store of global bindings. The component checks entries; this keeps them.

mod entry;
mod ptc_plus;
mod shelf;

use std::path::{Path, PathBuf};

pub use self::entry::{
    Global, GlobalChoice, GlobalContext, GlobalProblem, GlobalReport, GlobalSave, GlobalScope, ModelContext,
    ReviewedGlobal,
};
pub(crate) use self::shelf::{Catalog, Shelf};
use crate::guest::globals as wit;
use crate::session::Live;
use crate::{Cellar, Error, Pending, Result, Session};

/// The global bindings of a data folder, which all processes share. Requests run one at a time.
pub struct Globals {
    cellar: Cellar,
    session: Session,
}

struct Job<'a> {
    shelf: &'a Shelf,
    component: &'a mut Live,
}

impl Job<'_> {
    fn review<'a>(&mut self, entries: impl IntoIterator<Item = &'a Global>) -> Result<Vec<ReviewedGlobal>> {
        let entries: Vec<_> = entries.into_iter().collect();
        let given = self.shelf.to_guest(entries.iter().copied());
        let reports = self
            .component
            .work_on_text(0, |exports, store| exports.cellar_repl_bindings().call_review(store, &given))?;
        let join = |(entry, report): (&Global, wit::Report)| ReviewedGlobal {
            version: entry.version(),
            entry: entry.clone(),
            report: report.into(),
        };
        Ok(entries.into_iter().zip(reports).map(join).collect())
    }

    /// Judges an entry after all the others, as if it were saved.
    fn review_beside(&mut self, catalog: &Catalog, mut entry: Global) -> Result<ReviewedGlobal> {
        match catalog.find(&entry.id) {
            Some(saved) => entry.folder = entry.folder.or_else(|| saved.folder.clone()),
            None => entry.id = catalog.free_id(&entry),
        }
        let others = catalog.entries.iter().filter(|other| other.id != entry.id);
        self.review(others.chain([&entry]))?.pop().ok_or_else(|| wasmtime::format_err!("there is no report").into())
    }

    fn save(&mut self, catalog: &mut Catalog, entry: Global, replaces: Option<String>) -> Result<GlobalSave> {
        let saved = catalog.find(&entry.id);
        let conflict = saved.map(Global::version) != replaces;
        // Whatever is wrong with an entry, it can be turned off.
        let only_disables = saved.is_some_and(|saved| entry == Global { enabled: false, ..saved.clone() });
        let reviewed = self.review_beside(catalog, entry)?;
        let saved = !conflict && (only_disables || reviewed.report.errors.is_empty());
        match catalog.entries.iter_mut().find(|old| old.id == reviewed.entry.id) {
            _ if !saved => {}
            Some(old) => old.clone_from(&reviewed.entry),
            None => catalog.entries.push(reviewed.entry.clone()),
        }
        Ok(GlobalSave { saved, conflict, reviewed })
    }

    fn import(&mut self, catalog: &mut Catalog, entries: Vec<Global>, folder: Option<&Path>) -> Result<()> {
        for entry in entries {
            let entry = Global { id: catalog.free_id(&entry), folder: folder.map(Path::to_owned), ..entry };
            let ReviewedGlobal { entry, report, .. } = self.review_beside(catalog, entry)?;
            let can_load = report.errors.iter().all(|problem| problem.field == "limits");
            catalog.entries.push(Global { enabled: entry.enabled && can_load, ..entry });
        }
        Ok(())
    }
}

impl Globals {
    pub(crate) fn new(cellar: &Cellar) -> Self {
        Self { cellar: cellar.clone(), session: cellar.scratch_session() }
    }

    fn job<T>(&self, work: impl FnOnce(&mut Job) -> Result<T> + Send + 'static) -> Pending<'_, T> {
        let cellar = self.cellar.clone();
        self.session.with_component(move |component| work(&mut Job { shelf: &cellar.0.shelf, component }))
    }

    /// The file that holds them.
    pub fn path(&self) -> &Path {
        &self.cellar.0.shelf.path
    }

    pub fn list(&self) -> Pending<'_, Vec<ReviewedGlobal>> {
        self.job(|job| job.review(&job.shelf.read()?.entries))
    }

    /// Saves and runs nothing.
    pub fn check(&self, entry: Global) -> Pending<'_, GlobalReport> {
        self.job(|job| Ok(job.review_beside(&*job.shelf.read()?, entry)?.report))
    }

    /// Saves a valid entry, if the one with its id still has the version `replaces`, or is not there.
    pub fn save(&self, entry: Global, replaces: Option<String>) -> Pending<'_, GlobalSave> {
        self.job(|job| job.shelf.change(|catalog| job.save(catalog, entry, replaces)))
    }

    pub fn enable(&self, id: String, enabled: bool) -> Pending<'_, GlobalSave> {
        self.job(move |job| {
            job.shelf.change(|catalog| {
                let saved = catalog.find(&id).ok_or_else(|| Error::NoSuchGlobal(id.clone()))?;
                let (entry, version) = (Global { enabled, ..saved.clone() }, saved.version());
                job.save(catalog, entry, Some(version))
            })
        })
    }

    /// False if `version` is given, and the entry has changed since.
    pub fn remove(&self, id: String, version: Option<String>) -> Pending<'_, bool> {
        self.job(move |job| {
            job.shelf.change(|catalog| {
                let saved = catalog.find(&id).ok_or_else(|| Error::NoSuchGlobal(id.clone()))?;
                let is_current = version.is_none_or(|version| version == saved.version());
                catalog.entries.retain(|entry| entry.id != id || !is_current);
                Ok(is_current)
            })
        })
    }

    /// Adds every entry of a PTC Plus `bindings.json`, once, and says how many. One that cannot be
    /// loaded here arrives disabled. A file that is not there gives 0.
    pub fn import(&self, path: PathBuf) -> Pending<'_, usize> {
        self.job(move |job| {
            let path = dunce::canonicalize(&path).unwrap_or(path);
            if job.shelf.read()?.imported.contains(&path) {
                return Ok(0);
            }
            let Some(entries) = ptc_plus::read(&path)? else { return Ok(0) };
            job.shelf.change(|catalog| {
                let count = if catalog.imported.contains(&path) { return Ok(0) } else { entries.len() };
                job.import(catalog, entries, path.parent())?;
                catalog.imported.push(path.clone());
                Ok(count)
            })
        })
    }

    pub fn context(&self, choice: GlobalChoice) -> Pending<'_, GlobalContext> {
        self.job(move |job| {
            let chosen = job.shelf.choose(&*job.shelf.read()?, &choice);
            let wit::Description { ids, text, errors } = job
                .component
                .work_on_text(0, |exports, store| exports.cellar_repl_bindings().call_describe(store, &chosen))?;
            Ok(GlobalContext { ids, text, errors })
        })
    }
}
