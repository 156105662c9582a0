//! Shares a pool between files. Each starts in the quick lane, and leaves it if it proves slow.

use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// For each place in the quick lane, how many slow files may be read beside it.
const SLOW_PER_QUICK: usize = 2;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Lane {
    Quick,
    Slow,
}

pub(super) struct Lanes {
    traffic: Mutex<[Traffic; 2]>,
    vacated: [Condvar; 2],
}

#[derive(Clone, Copy)]
struct Traffic {
    free: usize,
    waiting: usize,
}

/// Given back when dropped.
pub(super) struct Place<'a> {
    lanes: &'a Lanes,
    lane: Lane,
}

impl Lanes {
    pub(super) fn new(quick: usize) -> Self {
        let traffic = [quick, quick * SLOW_PER_QUICK].map(|free| Traffic { free, waiting: 0 });
        Self { traffic: Mutex::new(traffic), vacated: Default::default() }
    }

    pub(super) fn enter(&self, lane: Lane) -> Place<'_> {
        let (at, mut traffic) = (lane as usize, self.traffic());
        traffic[at].waiting += 1;
        let entered = self.vacated[at].wait_while(traffic, |traffic| traffic[at].free == 0);
        let traffic = &mut entered.unwrap_or_else(PoisonError::into_inner)[at];
        traffic.waiting -= 1;
        traffic.free -= 1;
        Place { lanes: self, lane }
    }

    fn traffic(&self) -> MutexGuard<'_, [Traffic; 2]> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Place<'_> {
    /// For a file that has proved slow. False if it cannot change lanes, and keeps another waiting.
    pub(super) fn gets_out_of_the_way(&mut self) -> bool {
        let [quick, slow] = &mut *self.lanes.traffic();
        if self.lane == Lane::Quick && slow.free > slow.waiting {
            self.lane = Lane::Slow;
            slow.free -= 1;
            quick.free += 1;
            self.lanes.vacated[Lane::Quick as usize].notify_one();
        }
        self.lane == Lane::Slow || quick.waiting <= quick.free
    }
}

impl Drop for Place<'_> {
    fn drop(&mut self) {
        self.lanes.traffic()[self.lane as usize].free += 1;
        self.lanes.vacated[self.lane as usize].notify_one();
    }
}

#[cfg(test)]
mod tests {
    use std::thread;

    use super::*;

    #[test]
    fn a_slow_file_changes_lanes_or_else_yields_to_whoever_waits() {
        let lanes = Lanes::new(1);
        let slow_file = || {
            let mut place = lanes.enter(Lane::Quick);
            assert!(place.gets_out_of_the_way());
            place
        };
        let (mut first, second, mut third) = (slow_file(), slow_file(), slow_file());
        thread::scope(|scope| {
            scope.spawn(|| drop(lanes.enter(Lane::Quick)));
            while third.gets_out_of_the_way() {
                thread::yield_now();
            }
            assert!(first.gets_out_of_the_way());
            drop(third);
        });
        drop((first, second));
        assert_eq!(lanes.traffic().map(|lane| lane.free), [1, 2]);
    }
}
