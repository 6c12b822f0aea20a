//! Fails or tears every write in turn, and checks what the next open finds.

use std::collections::HashMap;
use std::io::{self, Write};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use cellar_heap::Contents;
use parking_lot::Mutex;

use super::disk::{Appender, Disk, Memory};
use super::log::{Loader, Log, Retention, Step};

const SMALL: Retention = Retention { undo_steps: 3, labelled_steps: 2, bytes: 1 << 20, segment_bytes: 1500 };

impl Loader for Vec<u8> {
    fn extend_to(&mut self, len: usize) -> io::Result<()> {
        self.resize(len, 0);
        Ok(())
    }

    fn load(&mut self, offset: usize, file: &Contents, part: Range<usize>) -> io::Result<()> {
        self[offset..offset + part.len()].copy_from_slice(&file[part]);
        Ok(())
    }
}

/// A disk on which the changes numbered in `failing` fail. A failing write stores half its bytes.
#[derive(Clone)]
struct Faulty {
    disk: Arc<Memory>,
    changes: Arc<AtomicUsize>,
    failing: Range<usize>,
    /// How much of each file has been synced.
    durable: Arc<Mutex<HashMap<String, u64>>>,
}

impl Faulty {
    fn new(disk: &Arc<Memory>, failing: Range<usize>) -> Self {
        Self { disk: disk.clone(), changes: Arc::default(), failing, durable: Arc::default() }
    }

    fn change(&self) -> io::Result<()> {
        if self.failing.contains(&self.changes.fetch_add(1, SeqCst)) {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }

    fn has_failed(&self) -> bool {
        self.changes.load(SeqCst) > self.failing.start
    }
}

impl Disk for Faulty {
    fn list(&self) -> io::Result<Vec<String>> {
        self.disk.list()
    }

    fn read(&self, name: &str) -> io::Result<Contents> {
        self.disk.read(name)
    }

    fn append(&self, name: &str) -> io::Result<Box<dyn Appender>> {
        self.change()?;
        Ok(Box::new(FaultyFile { disk: self.clone(), name: name.to_owned(), file: self.disk.append(name)? }))
    }

    fn truncate(&self, name: &str, len: u64) -> io::Result<()> {
        self.change().and_then(|()| self.disk.truncate(name, len))
    }

    fn rename(&self, from: &str, to: &str) -> io::Result<()> {
        self.change().and_then(|()| self.disk.rename(from, to))?;
        let mut durable = self.durable.lock();
        let len = durable.remove(from).unwrap_or(0);
        durable.insert(to.to_owned(), len);
        Ok(())
    }

    fn link(&self, from: &str, to: &str) -> io::Result<()> {
        self.change().and_then(|()| self.disk.link(from, to))
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        self.change().and_then(|()| self.disk.remove(name))
    }

    fn sync(&self) -> io::Result<()> {
        self.change()
    }
}

struct FaultyFile {
    disk: Faulty,
    name: String,
    file: Box<dyn Appender>,
}

impl Write for FaultyFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let is_first_failure = !self.disk.has_failed();
        if let Err(error) = self.disk.change() {
            self.file.write_all(&bytes[..if is_first_failure { bytes.len() / 2 } else { 0 }])?;
            return Err(error);
        }
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Appender for FaultyFile {
    fn sync(&mut self) -> io::Result<()> {
        self.disk.change()?;
        self.disk.durable.lock().insert(self.name.clone(), self.disk.read(&self.name)?.len() as u64);
        Ok(())
    }
}

/// Runs seeded cells until one is not acknowledged. Gives every state, and how many were acknowledged.
fn run_cells(disk: Faulty, cells: usize, retry: bool) -> (Vec<Vec<u8>>, usize) {
    let mut states = vec![Vec::new()];
    let Ok((mut log, _)) = Log::open(Arc::new(disk), SMALL) else { return (states, 0) };
    let mut random = fastrand::Rng::with_seed(1);
    let mut memory = vec![0; 4096];
    for cell in 1..=cells {
        // One cell is large enough to be aligned and written in several parts.
        let len = if cell == 9 { 300_000 } else { random.usize(1..400) };
        let start = random.usize(..memory.len());
        memory.resize(memory.len().max(start + len), 0);
        random.fill(&mut memory[start..start + len]);
        states.push(memory.clone());
        let mut append = || {
            log.append(Step::Cell { source: "", ok: true }, None, &memory, std::slice::from_ref(&(start..start + len)))
        };
        if append().is_err() && !(retry && append().is_ok()) {
            return (states, cell - 1);
        }
    }
    (states, cells)
}

fn present_state(log: &mut Log) -> Vec<u8> {
    let mut memory = Vec::new();
    log.load(&mut memory).expect("the state loads");
    memory
}

fn reopen(disk: &Arc<Memory>) -> (Vec<u8>, Option<String>) {
    let (mut log, repair) = Log::open(disk.clone(), SMALL).expect("the session opens");
    (present_state(&mut log), repair)
}

fn copy_of(disk: &Memory) -> Arc<Memory> {
    let copy = Arc::new(Memory::default());
    for name in disk.list().expect("a listing") {
        copy.append(&name).expect("a file").write_all(&disk.read(&name).expect("a file")).expect("a write");
    }
    copy
}

/// Calls `check` with a disk that dies at its first change, then its second, until it no longer does.
fn for_each_crash(start: &Memory, mut check: impl FnMut(&Arc<Memory>, Faulty)) {
    for nth in 0.. {
        let disk = copy_of(start);
        let faulty = Faulty::new(&disk, nth..usize::MAX);
        check(&disk, faulty.clone());
        if !faulty.has_failed() {
            return;
        }
    }
}

#[test]
fn a_crash_at_any_write_and_in_its_recovery_keeps_acknowledged_cells() {
    let mut crashes = 0;
    for_each_crash(&Memory::default(), |crashed, faulty| {
        crashes += 1;
        let (states, acknowledged) = run_cells(faulty, 30, false);
        for_each_crash(crashed, |disk, faulty| {
            drop(Log::open(Arc::new(faulty), SMALL));
            assert!(states[acknowledged..].contains(&reopen(disk).0), "after {acknowledged} cells");
        });
    });
    assert!(crashes > 40, "compaction's writes were among those that failed");
}

#[test]
fn one_failed_write_loses_nothing() {
    for nth in 1..80 {
        let disk = Arc::default();
        let (states, acknowledged) = run_cells(Faulty::new(&disk, nth..nth + 1), 30, true);
        assert_eq!(acknowledged, 30);
        assert!(reopen(&disk) == (states[30].clone(), None), "write {nth}");
    }
}

#[test]
fn a_power_cut_leaves_some_whole_state() {
    let mut random = fastrand::Rng::with_seed(2);
    for_each_crash(&Memory::default(), |disk, faulty| {
        let (states, _) = run_cells(faulty.clone(), 30, false);
        for name in disk.list().expect("a listing") {
            let len = disk.read(&name).expect("a file").len() as u64;
            let durable = faulty.durable.lock().get(&name).copied().unwrap_or(0).min(len);
            disk.truncate(&name, random.u64(durable..=len)).expect("a cut");
        }
        assert!(states.contains(&reopen(disk).0));
    });
}

#[test]
fn a_damaged_byte_is_named_and_kept_aside() {
    let intact = Arc::default();
    let (states, _) = run_cells(Faulty::new(&intact, 0..0), 8, false);
    for name in intact.list().expect("a listing") {
        let bytes = intact.read(&name).expect("a file").to_vec();
        for at in (0..bytes.len()).step_by(7) {
            let damaged = copy_of(&intact);
            let mut changed = bytes.clone();
            changed[at] ^= 0x10;
            damaged.truncate(&name, 0).expect("a cut");
            damaged.append(&name).expect("a file").write_all(&changed).expect("a write");
            let (state, repair) = reopen(&copy_of(&damaged));
            assert!(states[..8].contains(&state));
            assert!(repair.expect("a report").contains(&name));
            for_each_crash(&damaged, |disk, faulty| {
                drop(Log::open(Arc::new(faulty), SMALL));
                assert!(reopen(disk).0 == state);
                assert_eq!(*disk.read(&format!("{name}.damaged")).expect("the damaged file"), changed);
            });
        }
    }
}

#[test]
fn undo_and_checkpoints_survive_compaction() {
    let mut random = fastrand::Rng::with_seed(3);
    let disk = Arc::new(Memory::default());
    let open = || Log::open(disk.clone(), SMALL).expect("the session opens").0;
    let mut log = open();
    let mut memory = Vec::new();
    let (mut earlier, mut checkpoints) = (Vec::new(), HashMap::new());
    for _ in 0..2000 {
        let name = random.u8(..3).to_string();
        match random.u8(..12) {
            0 => {
                drop(log);
                log = open();
            }
            1 | 2 if !earlier.is_empty() => {
                assert!(log.undo(std::num::NonZeroUsize::MIN, None).expect("an undo"));
                memory = earlier.pop().expect("a state");
            }
            action => {
                earlier.push(memory.clone());
                earlier.drain(..earlier.len().saturating_sub(SMALL.undo_steps));
                memory.resize(4096, 0);
                let start = random.usize(..3800);
                let range = start..start + random.usize(1..290);
                random.fill(&mut memory[range.clone()]);
                if action == 3 {
                    log.set_checkpoint(name.clone(), true);
                    checkpoints.insert(name.clone(), memory.clone());
                }
                log.append(Step::Cell { source: "", ok: true }, None, &memory, &[range]).expect("a record");
                if let (4, Some(saved)) = (action, checkpoints.get(&name)) {
                    log.restore(log.checkpoints()[&name], None).expect("a restore");
                    memory = saved.clone();
                }
            }
        }
        assert!(present_state(&mut log) == memory);
    }
    let stored: usize = disk.list().expect("a listing").iter().map(|name| disk.read(name).expect("a file").len()).sum();
    assert!(stored < 60_000, "{stored} bytes are stored");
}

fn append_to(log: &mut Log, fill: u8, label: Option<&str>) {
    log.append(Step::Cell { source: "", ok: true }, label, &[fill; 300], std::slice::from_ref(&(0..300)))
        .expect("a record");
}

#[test]
fn forks_do_not_put_off_compaction() {
    let mut log = Log::open(Arc::new(Memory::default()), SMALL).expect("the session opens").0;
    for fill in 0..=255 {
        append_to(&mut log, fill, None);
        log.fork(log.head_id(), &Memory::default(), |_| Ok(())).expect("a fork");
    }
    assert!(log.stored_bytes() < 30_000, "{} bytes are stored", log.stored_bytes());
}

#[test]
fn a_label_outlasts_the_undo_of_its_cell() {
    let retention = Retention { bytes: u64::MAX, labelled_steps: 1, ..SMALL };
    let mut log = Log::open(Arc::new(Memory::default()), retention).expect("the session opens").0;
    append_to(&mut log, 1, Some("undone"));
    assert!(log.undo(std::num::NonZeroUsize::MIN, None).expect("an undo"));
    (0..100).for_each(|fill| append_to(&mut log, fill, None));
    assert!(log.find_label("undone").is_some());
}
