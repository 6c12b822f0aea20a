//! The global allocator: pages of equal small blocks, over the standard allocator.
//!
//! What a cell allocates lands in few pages, so it changes few. Large blocks are zeroed when they
//! are freed, because the host stores nothing for a page of zeros.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::ptr::null_mut;

const GRAIN: usize = 8;
const LARGEST_BLOCK: usize = 256;
const PAGE_ALIGNMENT: usize = 16 << 10;
/// Short of the alignment by the standard allocator's header, so that pages lie side by side.
const PAGE: Layout = match Layout::from_size_align(PAGE_ALIGNMENT - 8, PAGE_ALIGNMENT) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
const ZEROED_FROM: usize = 8 << 10;

#[repr(align(8))]
struct Page {
    /// Freed blocks, each holding the address of the next.
    freed: *mut u8,
    /// The offset of the first block that was never used.
    fresh: usize,
    used: usize,
    /// Neighbours among the pages of this block size that have room.
    previous: *mut Page,
    next: *mut Page,
}

impl Page {
    fn is_full(&self, block: usize) -> bool {
        self.freed.is_null() && self.fresh + block > PAGE.size()
    }
}

struct Allocator {
    with_room: [Cell<*mut Page>; LARGEST_BLOCK / GRAIN + 1],
    in_use: Cell<usize>,
}

// SAFETY: the component has one thread.
unsafe impl Sync for Allocator {}

#[global_allocator]
static ALLOCATOR: Allocator = Allocator { with_room: [const { Cell::new(null_mut()) }; _], in_use: Cell::new(0) };

pub fn bytes_in_use() -> &'static Cell<usize> {
    &ALLOCATOR.in_use
}

fn block_size(layout: Layout) -> Option<usize> {
    (layout.size() <= LARGEST_BLOCK && layout.align() <= GRAIN).then(|| layout.size().next_multiple_of(GRAIN))
}

impl Allocator {
    unsafe fn link(&self, page: *mut Page, block: usize) {
        let next = self.with_room[block / GRAIN].replace(page);
        // SAFETY: the caller's page is live and in no list, and every page in a list is live.
        unsafe {
            ((*page).previous, (*page).next) = (null_mut(), next);
            next.as_mut().into_iter().for_each(|next| next.previous = page);
        }
    }

    unsafe fn unlink(&self, page: *mut Page, block: usize) {
        // SAFETY: the caller's page is in the list, and every page in a list is live.
        unsafe {
            let (previous, next) = ((*page).previous, (*page).next);
            next.as_mut().into_iter().for_each(|next| next.previous = previous);
            match previous.as_mut() {
                Some(previous) => previous.next = next,
                None => self.with_room[block / GRAIN].set(next),
            }
        }
    }

    #[cold]
    fn add_page(&self, block: usize) -> *mut Page {
        // SAFETY: the layout is not empty, and has room for the header.
        unsafe {
            let page = System.alloc(PAGE).cast::<Page>();
            if !page.is_null() {
                page.write(Page {
                    freed: null_mut(),
                    fresh: size_of::<Page>(),
                    used: 0,
                    previous: null_mut(),
                    next: null_mut(),
                });
                self.link(page, block);
            }
            page
        }
    }
}

#[inline(never)]
unsafe fn release(start: *mut u8, layout: Layout) {
    // SAFETY: the caller owns the block, which came from the standard allocator.
    unsafe {
        if layout.size() >= ZEROED_FROM {
            // Writing to a page that was never used would make the host track it.
            let pages = std::slice::from_raw_parts_mut(start, layout.size()).chunks_mut(4096);
            pages
                .filter(|page| page[0] != 0 || page.iter().fold(0, |any, byte| any | byte) != 0)
                .for_each(|page| page.fill(0));
            std::hint::black_box(start);
        }
        System.dealloc(start, layout);
    }
}

// SAFETY: a small block lies in one page, aligned to the grain, and is handed out once until it is freed.
unsafe impl GlobalAlloc for Allocator {
    #[inline]
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.in_use.set(self.in_use.get().wrapping_add(layout.size()));
        // SAFETY: a page in a list is live and has room.
        unsafe {
            let Some(block) = block_size(layout) else { return System.alloc(layout) };
            let first = self.with_room[block / GRAIN].get();
            let page = if first.is_null() { self.add_page(block) } else { first };
            let Some(header) = page.as_mut() else { return null_mut() };
            let mut start = header.freed;
            if start.is_null() {
                start = page.cast::<u8>().add(header.fresh);
                header.fresh += block;
            } else {
                header.freed = start.cast::<*mut u8>().read();
            }
            header.used += 1;
            if header.is_full(block) {
                self.unlink(page, block);
            }
            start
        }
    }

    #[inline]
    unsafe fn dealloc(&self, start: *mut u8, layout: Layout) {
        self.in_use.set(self.in_use.get().wrapping_sub(layout.size()));
        // SAFETY: the layout tells how the block was allocated, and a page starts with its header.
        unsafe {
            let Some(block) = block_size(layout) else { return release(start, layout) };
            let page = start.map_addr(|address| address & !(PAGE_ALIGNMENT - 1)).cast::<Page>();
            if (*page).is_full(block) {
                self.link(page, block);
            }
            start.cast::<*mut u8>().write((*page).freed);
            (*page).freed = start;
            (*page).used -= 1;
            // The first page of a list stays, or a loop would make and free one in every round.
            if (*page).used == 0 && !(*page).previous.is_null() {
                self.unlink(page, block);
                release(page.cast(), PAGE);
            }
        }
    }
}
