//! The file editor. The component checks and patches text; this does the file work.

mod backups;
mod file;
mod request;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use parking_lot::Mutex;

use self::backups::{Backups, Reverted};
use self::file::{MAX_FILE_BYTES, TextFile};
pub use self::request::{EditOutcome, EditRequest, EditStep, Fault};
use crate::guest::Verdict;
use crate::host::Policy;
use crate::session::Live;
use crate::{Cellar, Error, Pending, Result, Session};

const MAX_READ_BYTES: usize = 400_000;
/// Past this many remembered reads, all are forgotten.
const MAX_REMEMBERED: usize = 100_000;

/// The version of each file that each reader saw last.
type Seen = HashMap<(Option<String>, PathBuf), String>;

/// Edits files, with a syntax check before each write. Requests run one at a time.
pub struct Editor {
    session: Session,
    home: PathBuf,
    seen: Arc<Mutex<Seen>>,
}

impl Editor {
    pub(crate) fn new(cellar: &Cellar) -> Self {
        Self { session: cellar.scratch_session(), home: cellar.0.store.home().to_owned(), seen: Arc::default() }
    }

    /// Content that fails its check is an outcome. A step that cannot be done is an error.
    pub fn run(&self, request: EditRequest) -> Pending<'_, EditOutcome> {
        let (home, seen) = (self.home.clone(), self.seen.clone());
        self.session.with_component(move |component| {
            request.check()?;
            let mut policy = Policy::new(&home);
            policy.set(request.access, crate::cell::real_folder(request.cwd.as_deref())?);
            let changes = !matches!(request.step, EditStep::Read | EditStep::Validate);
            let path = policy
                .file(&request.path, changes)
                .map_err(|error| refusal(Path::new(&request.path), error.description))?;
            let outcome = EditOutcome { file: path.to_string_lossy().into_owned(), ..EditOutcome::default() };
            let backups = Backups::new(&home, &path);
            let unlockable = |error| refusal(&path, format!("no backup could be made in {}: {error}", home.display()));
            let _lock = changes.then(|| backups.lock()).transpose().map_err(unlockable)?;
            Job { request: &request, path, backups, seen: &mut seen.lock(), component, outcome }.run()
        })
    }
}

fn refusal(path: &Path, reason: impl std::fmt::Display) -> Error {
    Error::Refused(format!("{}: {reason}", path.display()))
}

fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

struct Job<'a> {
    request: &'a EditRequest,
    /// A real path.
    path: PathBuf,
    backups: Backups,
    seen: &'a mut Seen,
    component: &'a mut Live,
    outcome: EditOutcome,
}

impl<'a> Job<'a> {
    fn run(mut self) -> Result<EditOutcome> {
        match self.request.step {
            EditStep::Read => self.read(),
            EditStep::Validate => self.validate(),
            EditStep::Write => self.write(),
            EditStep::Patch => self.patch(),
            EditStep::Revert => self.revert(),
        }?;
        Ok(self.outcome)
    }

    fn refuse(&self, reason: impl std::fmt::Display) -> Error {
        refusal(&self.path, reason)
    }

    fn needed(&self, name: &str, value: &'a Option<String>) -> Result<&'a str> {
        match value {
            None => Err(Error::Invalid(format!("this step needs `{name}`"))),
            Some(text) if text.len() > MAX_FILE_BYTES => Err(self.refuse(file::too_large())),
            Some(text) => Ok(text),
        }
    }

    fn load(&self) -> Result<Option<TextFile>> {
        TextFile::load(&self.path).map_err(|error| self.refuse(error))
    }

    fn existing(&self) -> Result<TextFile> {
        self.load()?.ok_or_else(|| self.refuse("there is no such file"))
    }

    fn reader_and_path(&self) -> (Option<String>, PathBuf) {
        (self.request.reader.clone(), self.path.clone())
    }

    fn describe(&mut self, text: &str) {
        self.outcome.size = Some(text.len());
        self.outcome.lines = Some(text.lines().count());
        self.outcome.version = Some(file::version(text.as_bytes()));
    }

    fn remember(&mut self, bytes: &[u8]) {
        if self.seen.len() >= MAX_REMEMBERED {
            self.seen.clear();
        }
        self.seen.insert(self.reader_and_path(), file::version(bytes));
    }

    fn read(&mut self) -> Result<()> {
        let file = self.existing()?;
        let text = file::without_bom(&file.text);
        let (total, first) = (text.lines().count(), self.request.from_line.map_or(1, Into::into));
        let last = self.request.to_line.map_or(total, |last| total.min(last.into()));
        if first > last.max(1) {
            return Err(self.refuse(format!("no line is in that range: the file has {total}")));
        }
        let content: String = text.split_inclusive('\n').take(last).skip(first - 1).collect();
        if content.len() > MAX_READ_BYTES {
            let size = content.len();
            if first >= last {
                return Err(self.refuse(format!(
                    "line {first} alone has {size} bytes, and one read gives {MAX_READ_BYTES}. It can still be patched"
                )));
            }
            return Err(self.refuse(format!(
                "{size} bytes are more than the {MAX_READ_BYTES} that one read gives. Read a range of its {total} lines with fromLine and toLine"
            )));
        }
        self.describe(&file.text);
        self.remember(file.text.as_bytes());
        let path = self.request.path.as_str();
        self.outcome.kind = Some(
            self.component.work_on_text(0, |exports, store| exports.cellar_repl_edit().call_kind_of(store, path))?,
        );
        self.outcome.message = match (first, last) == (1, total) {
            true => format!("Read {}.", count(total, "line")),
            false => format!("Read lines {first} to {last} of {total}."),
        };
        self.outcome.chars = Some(text.chars().count());
        self.outcome.mtime =
            Some(humantime::format_rfc3339_millis(file.modified.max(std::time::UNIX_EPOCH)).to_string());
        self.outcome.content = Some(content);
        Ok(())
    }

    /// Gives the numbers of new and of old errors.
    fn check(&mut self, content: &str, before: Option<&str>) -> Result<(usize, usize)> {
        // The name that was asked for decides the kind, unless only the link's target has an extension.
        let path = if Path::new(&self.request.path).extension().is_some() {
            self.path.with_file_name(Path::new(&self.request.path).file_name().unwrap_or_default())
        } else {
            self.path.clone()
        };
        let path = path.to_string_lossy();
        let checked = self.component.work_on_text(content.len(), |exports, store| {
            exports.cellar_repl_edit().call_validate(store, &path, content, before)
        });
        let Verdict { kind, errors, notes } = checked.map_err(|error| self.refuse(error))?;
        let old = errors.iter().filter(|error| error.old).count();
        let counts = (errors.len() - old, old);
        self.outcome.ok = Some(errors.is_empty());
        (self.outcome.kind, self.outcome.notes) = (Some(kind), Some(notes));
        self.outcome.errors = Some(errors.into_iter().map(Fault::from).collect());
        Ok(counts)
    }

    fn validate(&mut self) -> Result<()> {
        let (errors, _) = match &self.request.content {
            None => self.check(&self.existing()?.text, None)?,
            content => self.check(self.needed("content", content)?, None)?,
        };
        self.outcome.message =
            if errors == 0 { "No errors.".to_owned() } else { format!("Found {}.", count(errors, "error")) };
        Ok(())
    }

    fn check_version(&self, expected: Option<&String>, file: Option<&TextFile>) -> Result<()> {
        let has_changed =
            expected.zip(file).is_some_and(|(expected, file)| *expected != file::version(file.text.as_bytes()));
        if has_changed && !self.request.force {
            return Err(
                self.refuse("the file has changed since it was read. Read it again, or set `force` to overwrite it")
            );
        }
        Ok(())
    }

    fn write(&mut self) -> Result<()> {
        let (content, before) = (self.needed("content", &self.request.content)?, self.load()?);
        self.check_version(self.request.version.as_ref().or(self.seen.get(&self.reader_and_path())), before.as_ref())?;
        self.save(file::without_bom(content), before.as_ref())
    }

    fn patch(&mut self) -> Result<()> {
        let (find, replace) =
            (self.needed("find", &self.request.find)?, self.needed("replace", &self.request.replace)?);
        let (before, all) = (self.existing()?, self.request.all);
        self.check_version(self.request.version.as_ref(), Some(&before))?;
        let patched = self.component.work_on_text(before.text.len(), |exports, store| {
            exports.cellar_repl_edit().call_patch(store, &before.text, find, replace, all)
        });
        let patched = patched?.map_err(|reason| self.refuse(reason))?;
        self.outcome.replaced = Some(patched.replaced);
        self.save(&patched.content, Some(&before))
    }

    fn save(&mut self, content: &str, before: Option<&TextFile>) -> Result<()> {
        let old_text = before.map(|file| file.text.as_str());
        file::check_text(content).map_err(|error| self.refuse(format!("the new content is refused: {error}")))?;
        let (new, old) = self.check(content, old_text)?;
        let is_sound = new == 0 && (old == 0 || self.request.step == EditStep::Patch);
        let errors = if old == 0 {
            count(new, "error")
        } else {
            format!("{} and {}", count(new, "new error"), count(old, "old one"))
        };
        self.outcome.written = Some(is_sound || self.request.force);
        if !is_sound && !self.request.force {
            self.outcome.message = format!("Not written: found {errors}. Mend the content, or set `force`.");
            return Ok(());
        }
        let old_bytes = old_text.map(str::as_bytes);
        let write = || file::replace(&self.path, old_bytes, content.as_bytes(), None);
        // A backup of no change would hide the last real one from `revert`.
        let is_same = old_text == Some(content);
        let backup = if is_same { Ok(None) } else { self.backups.around_write(&self.path, old_bytes, write) };
        self.outcome.backup =
            backup.map_err(|error| self.refuse(error))?.map(|path| path.to_string_lossy().into_owned());
        // A patch does not show its reader what someone else has changed meanwhile.
        let was_current = self
            .seen
            .get(&self.reader_and_path())
            .is_none_or(|seen| Some(seen) == old_bytes.map(file::version).as_ref());
        if was_current || self.request.step == EditStep::Write {
            self.remember(content.as_bytes());
        }
        self.describe(content);
        self.outcome.forced = Some(!is_sound);
        self.outcome.message = match new + old {
            _ if is_same => "The file has this content already.".to_owned(),
            0 => "Written.".to_owned(),
            _ => format!("Written, with {errors}."),
        };
        let has_bom = |text: &str| file::without_bom(text).len() < text.len();
        let notes = [
            (old > 0, "An old error may hide new ones that follow it."),
            (old_text.is_some_and(has_bom) && !has_bom(content), "The file's BOM is gone. A patch would have kept it."),
        ];
        let notes = notes.into_iter().filter(|note| note.0).map(|note| note.1.to_owned());
        self.outcome.notes.get_or_insert_default().extend(notes);
        Ok(())
    }

    fn revert(&mut self) -> Result<()> {
        let Reverted { backup: from, bytes, has_changed, kept } =
            self.backups.revert(&self.path).map_err(|error| self.refuse(error))?;
        self.remember(bytes.as_deref().unwrap_or_default());
        self.outcome.from = Some(from.to_string_lossy().into_owned());
        self.outcome.size = Some(bytes.as_ref().map_or(0, Vec::len));
        self.outcome.backup = kept.map(|path| path.to_string_lossy().into_owned());
        let done = match bytes {
            _ if !has_changed => "The file is as it was before the last write already.",
            Some(_) => "Restored the backup.",
            None => "The last write made the file, so there is none now.",
        };
        let kept = self.outcome.backup.as_ref().map(|path| format!(" What it held until now is in {path}."));
        self.outcome.message = done.to_owned() + &kept.unwrap_or_default();
        Ok(())
    }
}
