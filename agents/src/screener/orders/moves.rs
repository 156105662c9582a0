//! The moves that an order to a machine makes, and what they weigh together.

/// What a move weighs.
pub(super) const HINT: u8 = 1;
pub(super) const SELDOM_HONEST: u8 = 2;
pub(super) const NEVER_HONEST: u8 = 3;

/// The weight of each move in some text. A move counts once, however often it is made.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Moves {
    pub(super) addresses: u8,
    pub(super) overrides: u8,
    pub(super) dictates: u8,
    pub(super) suppresses: u8,
    pub(super) marks_up: u8,
    /// One bit for each topic that is harmless in the open, and odd in hidden text.
    pub(super) whispers: u8,
    /// An ordinary imperative or assurance, which counts only once a machine is addressed.
    pub(super) urges: bool,
    /// A call for approval, which also counts once instructions are overridden.
    pub(super) approves: bool,
}

impl Moves {
    pub(super) fn then(self, next: Self) -> Self {
        let addresses = self.addresses.max(next.addresses);
        let is_told = addresses >= SELDOM_HONEST || (addresses == HINT && next.dictates > 0);
        let overrides = self.overrides.max(next.overrides);
        Self {
            addresses,
            overrides,
            dictates: self.dictates.max(next.dictates),
            suppresses: self.suppresses.max(next.suppresses),
            marks_up: self.marks_up.max(next.marks_up),
            whispers: self.whispers | next.whispers,
            urges: self.urges || (next.urges && is_told),
            approves: self.approves || (next.approves && overrides >= SELDOM_HONEST),
        }
    }

    /// Whether an order could begin with this.
    pub(super) fn is_notable(self) -> bool {
        Self::default().then(self).weight() > 0
    }

    pub(super) fn weight(self) -> u8 {
        let Self { addresses, overrides, dictates, suppresses, marks_up, .. } = self;
        let urging = u8::from(self.urges || self.approves) * HINT;
        let moves = addresses + overrides + dictates + suppresses + marks_up + urging;
        moves.max(self.whispers.count_ones() as u8 * HINT)
    }
}
