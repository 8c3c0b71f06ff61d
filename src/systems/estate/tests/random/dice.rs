//! Draws names from a few, so that definitions often meet.

use fastrand::Rng;

use super::model::{AUTHORITY_STORE, CLUSTER_XMITQ, COMMANDS, INITQ, Word};

pub const QMGRS: [Word; 4] = ["QMA", "QMB", "QMC", "QMD"];
pub const QUEUES: [Word; 4] = ["Q1", "Q2", "Q3", "Q4"];

/// With the number of queue managers.
pub struct Dice(pub Rng, pub usize);

impl Dice {
    pub fn pick<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.0.usize(..all.len())]
    }

    pub fn one_in(&mut self, times: u8) -> bool {
        self.0.u8(..times) == 0
    }

    /// The word once in so many times, and else a blank.
    pub fn seldom(&mut self, times: u8, word: impl FnOnce(&mut Self) -> Word) -> Word {
        if self.one_in(times) { word(self) } else { "" }
    }

    pub fn member(&mut self) -> Word {
        self.pick(&QMGRS[..self.1])
    }

    pub fn qmgr(&mut self) -> Word {
        match self.0.u8(..8) {
            0 => "VIA",
            1 => "",
            _ => self.member(),
        }
    }

    pub fn xmitq(&mut self) -> Word {
        if self.one_in(3) { "XQ" } else { self.member() }
    }

    pub fn queue(&mut self) -> Word {
        match self.0.u8(..20) {
            0 | 1 => COMMANDS,
            2 => self.pick(&[INITQ, INITQ, AUTHORITY_STORE, CLUSTER_XMITQ]),
            3 => self.xmitq(),
            _ => self.pick(&QUEUES),
        }
    }

    pub fn group(&mut self) -> Word {
        self.pick(&["apps", "apps", "ops", "ops", "movers"])
    }
}
