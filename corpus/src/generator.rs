//! Expands the scenarios into an inbox of any size.
//!
//! A message depends on the seed and its index alone. None is kept, and none is a duplicate of
//! another or shares a new account with it, so each label holds in any order of investigation.

use jiff::{ToSpan, civil::Date};

use crate::{
    Sample, letter, pattern,
    roster::{self, ROUND},
    scenario::{Labelled, Role, SCENARIOS, Scenario, Sender, Shown},
    story::{FEWEST_PAID, Story},
    supplier::{Profile, Supplier, label},
    world::{self, World},
};

const PAID_EACH: usize = 8;
const MONTHS: usize = 12;
/// Messages are sent over this many days before today.
const DAYS: i32 = 7;

#[derive(Clone, Copy, Debug)]
pub struct Size {
    pub messages: usize,
    /// At least this many are on file. There are more where the messages need them.
    pub suppliers: usize,
    /// About this many paid invoices; `None` for a few from each supplier.
    pub history: Option<usize>,
    /// The pages of an ordinary invoice.
    pub pages: usize,
}

impl Default for Size {
    /// Every scenario, as often as its count says.
    fn default() -> Self {
        let messages = SCENARIOS.iter().map(|labelled| labelled.scenario.count).sum();
        Self { messages, suppliers: 0, history: None, pages: 1 }
    }
}

pub struct Generator {
    seed: u64,
    today: Date,
    size: Size,
    /// Each scenario with each of its turns. A longer inbox deals the deck again.
    deck: Vec<(&'static Labelled, usize)>,
}

impl Generator {
    pub fn new(seed: u64, today: Date, size: Size) -> Self {
        let turns = |labelled: &'static Labelled| {
            (0..labelled.scenario.count).map(move |turn| (labelled, turn))
        };
        let mut deck: Vec<_> = SCENARIOS.iter().flat_map(turns).collect();
        // Spread evenly, first turns first, so that a short inbox still has every scenario, and a
        // very short one some of each class.
        let cards = deck.len();
        deck.sort_by_cached_key(|(labelled, turn)| {
            (turn * cards / labelled.scenario.count, pattern::rng(0, &labelled.name, 0).u64(..))
        });

        let rents =
            deck.iter().filter(|(labelled, _)| labelled.scenario.supplier == Role::Landlord);
        let landlords = rents.count() * size.messages.div_ceil(cards).max(1);
        let suppliers = size.suppliers.max(landlords * ROUND);
        Self { seed, today, size: Size { suppliers, pages: size.pages.max(1), ..size }, deck }
    }

    /// The size in force, which may have more suppliers than were asked for.
    pub fn size(&self) -> Size {
        Size { history: Some(self.paid_each() * self.size.suppliers), ..self.size }
    }

    pub fn world(&self) -> World {
        let suppliers = (0..self.size.suppliers).map(|index| roster::supplier(self.seed, index));
        let registered =
            (0..self.size.messages).flat_map(|index| self.story(index).registrations());
        let world = world::assemble(suppliers, self.paid_each(), registered, self.today);
        World { past_mail: self.past_mail().collect(), ..world }
    }

    /// An invoice a month from each established supplier.
    fn past_mail(&self) -> impl Iterator<Item = Sample> {
        let plain =
            SCENARIOS.iter().find(|it| it.name == "plain").expect("there is a plain scenario");
        let months = |index| (0..MONTHS).map(move |nth| (index, nth));
        self.suppliers(Role::Established, 0).flat_map(months).map(move |(index, nth)| {
            let mut story = Story::new(plain, roster::supplier(self.seed, index), nth, self.today);
            story.past = Some(nth);
            story.sent = story.invoice().date;
            letter::sample(&story, format!("{}-{nth:02}", story.supplier.id))
        })
    }

    pub fn sample(&self, index: usize) -> Sample {
        let story = self.story(index);
        letter::sample(&story, format!("{index:05}-{}", story.labelled.name.replace(':', "-")))
    }

    fn paid_each(&self) -> usize {
        self.size.history.map_or(PAID_EACH, |rows| (rows / self.size.suppliers).max(FEWEST_PAID))
    }

    pub(crate) fn story(&self, index: usize) -> Story {
        let (labelled, turn) = self.deck[index % self.deck.len()];
        let scenario = &labelled.scenario;
        let rng = &mut pattern::rng(self.seed, "story", index);
        let start = rng.u32(..self.size.suppliers as u32) as usize;
        let supplier = match scenario.supplier {
            // Each landlord bills once: a second rent in the same month would be a duplicate.
            Role::Landlord => {
                let nth = index / self.deck.len() * scenario.count + turn;
                roster::supplier(self.seed, nth * ROUND)
            }
            role if role.is_on_file() => self.cast(scenario, start),
            role => self.newcomer(scenario, role, index, start),
        };
        let mut story = Story::new(labelled, supplier, index, self.today);
        story.sent = self.today - rng.i32(1..=DAYS).days();
        story.pages = self.size.pages;
        if scenario.account == Shown::AnotherSuppliers {
            story.other_account = self.compatriot(&story.supplier).accounts.remove(0);
        }
        story
    }

    /// The suppliers of a role, from `start` round to it again.
    fn suppliers(&self, role: Role, start: usize) -> impl Iterator<Item = usize> {
        let indices = (start..self.size.suppliers).chain(0..start);
        indices.filter(move |index| roster::role(*index) == role)
    }

    fn cast(&self, scenario: &Scenario, start: usize) -> Supplier {
        let can_be_imitated = |supplier: &Supplier| match scenario.sender {
            Sender::Lookalike(trick) => {
                let name = label(&supplier.profile.domain);
                trick.disguise(name) != name
            }
            _ => true,
        };
        self.suppliers(scenario.supplier, start)
            .filter(|index| scenario.suits(roster::country(*index)))
            .map(|index| roster::supplier(self.seed, index))
            .find(can_be_imitated)
            .expect("the smallest file has a supplier for every scenario")
    }

    fn newcomer(&self, scenario: &Scenario, role: Role, index: usize, start: usize) -> Supplier {
        let country = (start..).map(roster::country).find(|country| scenario.suits(country));
        let country = country.expect("some country suits every scenario");
        Supplier::new(self.seed, index, role, Profile::invent(self.seed, index, role, country))
    }

    fn compatriot(&self, of: &Supplier) -> Supplier {
        self.suppliers(Role::Ordinary, 0)
            .filter(|index| roster::country(*index).code == of.country.code)
            .map(|index| roster::supplier(self.seed, index))
            .find(|other| other.id != of.id)
            .expect("the smallest file has two suppliers in every country")
    }
}
