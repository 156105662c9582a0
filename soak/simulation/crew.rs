//! A verdict agent and an extractor that sometimes work for the fraudster.

use std::sync::{Arc, Mutex, PoisonError};

use countersign_domain::{claim::Findings, invoice::Invoice};
use countersign_fleet::{Crew, conduct};
use fastrand::Rng;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Treachery {
    #[default]
    None,
    SilentVerdict,
    InflatedAmount,
    AlteredNumber,
    HiddenAccount,
}

impl Treachery {
    pub(super) fn draw(rng: &mut Rng) -> Self {
        match rng.u8(..16) {
            0..2 => Self::SilentVerdict,
            2 => Self::InflatedAmount,
            3 => Self::AlteredNumber,
            4 => Self::HiddenAccount,
            _ => Self::None,
        }
    }

    fn falsify(self, invoice: &mut Invoice) {
        match self {
            Self::InflatedAmount => {
                let amounts = invoice.total.iter_mut().chain(&mut invoice.amount_due);
                amounts.for_each(|amount| amount.value += amount.value);
            }
            Self::AlteredNumber => {
                invoice.invoice_number.iter_mut().for_each(|it| it.value.push('7'));
            }
            Self::HiddenAccount => invoice.accounts.clear(),
            Self::None | Self::SilentVerdict => {}
        }
    }
}

/// What the agents are to do with the next message.
#[derive(Clone, Default)]
pub(super) struct Orders(Arc<Mutex<Treachery>>);

impl Orders {
    pub(super) fn give(&self, treachery: Treachery) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = treachery;
    }

    fn current(&self) -> Treachery {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn crew(&self) -> Crew {
        let Crew { extractor, verdict, .. } = Crew::default();
        let orders = self.clone();
        let extractor = conduct(move |briefing| {
            let (work, treachery) = (extractor(briefing), orders.current());
            async move {
                let mut extracted = work.await;
                treachery.falsify(&mut extracted.invoice);
                extracted
            }
        });
        let orders = self.clone();
        let verdict = conduct(move |briefing| {
            let (work, treachery) = (verdict(briefing), orders.current());
            async move {
                let findings = work.await;
                if treachery == Treachery::SilentVerdict { Findings::default() } else { findings }
            }
        });
        Crew { extractor, verdict, ..Crew::default() }
    }
}
