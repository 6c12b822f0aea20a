//! What a cell did outside the heap, for the diagnostic if it is stopped.

use crate::guest::{Effect, Interruption, StopReason};

const MAX_LISTED: usize = 32;

#[derive(Default)]
pub struct Effects {
    listed: Vec<(Effect, u32)>,
    unlisted: u32,
}

impl Effects {
    pub fn note(&mut self, effect: Effect) {
        let is_same = |known: &Effect| match (known, &effect) {
            (Effect::ToolCall(a), Effect::ToolCall(b))
            | (Effect::FileChange(a), Effect::FileChange(b))
            | (Effect::Command(a), Effect::Command(b)) => a == b,
            (Effect::Bridge, Effect::Bridge) => true,
            _ => false,
        };
        match self.listed.iter().position(|(known, _)| is_same(known)) {
            Some(index) => self.listed[index].1 = self.listed[index].1.saturating_add(1),
            None if self.listed.len() < MAX_LISTED => self.listed.push((effect, 1)),
            None => self.unlisted = self.unlisted.saturating_add(1),
        }
    }

    pub fn into_interruption(self, reason: StopReason) -> Interruption {
        Interruption { reason, effects: self.listed, unlisted_effects: self.unlisted }
    }
}
