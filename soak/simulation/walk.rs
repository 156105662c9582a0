//! One walk: seeded steps on a fresh store, each shown to the oracle.

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};
use countersign_ledger::Refusal;
use fastrand::Rng;
use jiff::SignedDuration;

use super::{
    act::{Act, Page},
    company::Person,
    crash::{Rows, cut_short},
    crew::Treachery,
    office::Office,
    oracle::Oracle,
    post::Post,
    tally::{Invariant, Tally},
};

/// With no more than this, people keep meeting on the same cases.
const MOST_OPEN_CASES: usize = 4;
const CRASH_ONE_IN: u8 = 6;
/// About as often as the longer acts wait for the database.
const MOST_WAITS: usize = 100;

pub(super) struct Walk {
    pub(super) rng: Rng,
    pub(super) office: Office,
    pub(super) oracle: Oracle,
    pub(super) post: Post,
    /// Every page that anyone has opened, oldest first.
    pub(super) open_pages: Vec<Page>,
    pub(super) tally: Tally,
}

impl Walk {
    pub(super) async fn take(seed: u64, steps: RangeInclusive<usize>) -> Result<Tally> {
        let mut walk = Self {
            rng: Rng::with_seed(Rng::with_seed(seed).u64(..) ^ *steps.start() as u64),
            office: Office::open().await?,
            oracle: Oracle::default(),
            post: Post::default(),
            open_pages: Vec::new(),
            tally: Tally { seed, ..Tally::default() },
        };
        walk.go(steps).await.with_context(|| format!("at {}", walk.tally.place()))?;
        walk.office.ledger().store().close().await;
        Ok(walk.tally)
    }

    async fn go(&mut self, steps: RangeInclusive<usize>) -> Result<()> {
        for step in steps {
            self.tally.step = step;
            self.step().await?;
        }
        self.run_chores(true).await?;
        self.check_log().await
    }

    async fn step(&mut self) -> Result<()> {
        loop {
            let open_cases = self.oracle.cases.iter().filter(|case| !case.is_done).count();
            match self.rng.u8(..100) {
                0..12 if open_cases < MOST_OPEN_CASES => return self.receive().await,
                12..14 => {
                    self.advance_clock();
                    return Ok(());
                }
                14..16 => {
                    self.tally.count("run the chores");
                    return self.run_chores(false).await;
                }
                _ => {
                    let seen_before = self.open_pages.len();
                    if let Some(act) = self.choose_act().await? {
                        let is_old =
                            self.open_pages.len() == seen_before && !act.pages().is_empty();
                        return self.attempt(&act, is_old).await;
                    }
                }
            }
        }
    }

    async fn receive(&mut self) -> Result<()> {
        let (letter, treachery) = (self.post.next(&mut self.rng), Treachery::draw(&mut self.rng));
        let by_worker = self.rng.u8(..4) == 0;
        self.office.orders.give(treachery);
        let cases = self.office.receive(&letter, by_worker).await?;
        let [case] = &cases[..] else { bail!("one invoice made {} cases", cases.len()) };
        self.oracle.receive(case, &letter.bill, letter.from_lookalike);
        self.tally.count_step(letter.kind);
        if by_worker {
            self.tally.count("filed by a keyless worker");
        }
        if treachery != Treachery::None {
            self.tally.count("read by a hostile agent");
        }
        Ok(())
    }

    fn advance_clock(&mut self) {
        let hours = self.rng.u32(1..40);
        self.office.ledger().clock().advance(SignedDuration::from_hours(hours.into()));
        self.oracle.pass_hours(hours);
        self.tally.count("advance the clock");
    }

    async fn run_chores(&mut self, is_last: bool) -> Result<()> {
        self.office.ledger().catch_up().await?;
        if self.office.shows_a_merge().await? {
            self.oracle.file.merge(&mut self.tally);
        }
        self.office.ledger().restage_signed().await?;
        self.check_queue(is_last).await?;
        self.check_books().await
    }

    async fn attempt(&mut self, act: &Act, is_from_old_page: bool) -> Result<()> {
        let by = self.choose_person(act);
        let (crashes, waits) = (self.rng.u8(..CRASH_ONE_IN) == 0, self.rng.usize(..MOST_WAITS));
        // Signing again adds no entry, so its footprint would look like half an act.
        let signs_again = matches!(act, Act::Sign { .. } | Act::SignBatch(_))
            && act.pages().iter().any(|page| self.oracle.case(&page.case).is_signed_by(by));
        let took_effect =
            self.carry_out(by, act, (crashes && !signs_again).then_some(waits)).await?;

        self.oracle.judge_attempt(by, act, took_effect, &mut self.tally);
        if !took_effect {
            return Ok(());
        }
        self.tally.count_step(act.name());
        if is_from_old_page {
            self.tally.count("done from an old page that still held");
        }
        self.oracle.record(by, act);
        match act {
            Act::Release(pages) => {
                let file = self.transfers(Some(1)).await?;
                self.oracle.pay(pages, &file, &mut self.tally);
            }
            Act::Reset(person) => self.office.people[*person] = self.office.log_in(*person).await?,
            _ => {}
        }
        Ok(())
    }

    /// Says whether the act took effect. Where a crash lands depends on timing, so an act that it
    /// undid is done again, and the seed alone decides how the walk goes on.
    async fn carry_out(&mut self, by: Person, act: &Act, crash: Option<usize>) -> Result<bool> {
        let (store, seq) = (self.office.ledger().store(), self.end_of_log().await?);
        let mut reply = None;
        if let Some(waits) = crash {
            let before = Rows::of(store, seq).await?;
            reply = cut_short(waits, self.office.perform(by, act)).await;
            if reply.is_none() {
                let outcome = before.outcome(&Rows::of(store, seq).await?, act);
                let why = || format!("a crash in \"{}\" left {outcome:?}", act.name());
                self.tally.check(Invariant::WholeOrNothing, outcome.is_ok(), why);
                if outcome != Ok(false) {
                    self.tally.count("crashes after the commit");
                    return Ok(true);
                }
                self.tally.count("crashes before the commit");
            }
        }
        let reply = match reply {
            Some(reply) => reply,
            None => self.office.perform(by, act).await,
        };
        let is_logged = self.end_of_log().await? > seq;
        match reply {
            Err(Refusal::Store(error)) => return Err(error).context(act.name()),
            Err(refusal) => self.tally.check(Invariant::WholeOrNothing, !is_logged, || {
                format!("\"{}\" is in the log, though it was refused: {refusal}", act.name())
            }),
            Ok(()) => {}
        }
        Ok(is_logged)
    }

    async fn end_of_log(&self) -> Result<i64> {
        Ok(self.office.ledger().read().await?.checkpoint().await?.end.seq)
    }
}
