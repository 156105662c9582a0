//! The history of a command that is given no records and keeps nothing, and so needs no database.
//! It answers as [`Reader::history`](crate::Reader::history) does, which a test holds it to.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::{Mutex, MutexGuard, PoisonError},
};

use countersign_domain::{id::CaseId, invoice::PastInvoice, tools::records::ReadHistory};
use jiff::civil::Date;

use crate::history::{
    Horizon, MOST_ACCOUNTS, NUMBERS_PER_INDEX, indexable, number_column, payee_column,
    payees_asked, total_column,
};

#[derive(Default)]
pub struct BatchHistory(Mutex<Noted>);

/// A place in the order of arrival, from 1.
type Place = i64;

#[derive(Default)]
struct Noted {
    bills: BTreeMap<Place, PastInvoice>,
    places: HashMap<CaseId, Place>,
    shelves: HashMap<(String, Shelf), BTreeSet<LatestFirst>>,
    showing: HashMap<String, BTreeSet<Place>>,
}

/// Which of one payee's bills.
#[derive(PartialEq, Eq, Hash)]
enum Shelf {
    All,
    Number(String),
    Total(String),
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct LatestFirst(Reverse<Option<Date>>, CaseId, Place);

impl BatchHistory {
    /// Gives the case its place, which it keeps if it is noted again.
    pub fn note_arrival(&self, case_id: &CaseId, bill: &PastInvoice) -> Place {
        let Noted { bills, places, shelves, showing } = &mut *self.noted();
        if let Some(first) = places.get(case_id) {
            return *first;
        }
        let (place, payee) =
            (bills.len() as Place + 1, payee_column(bill.supplier_id.as_deref(), bill));
        for shelf in [
            Shelf::All,
            Shelf::Number(bill.number.as_deref().map(number_column).unwrap_or_default()),
            Shelf::Total(bill.total.map(total_column).unwrap_or_default()),
        ] {
            let entry = LatestFirst(Reverse(bill.issue_date), case_id.clone(), place);
            shelves.entry((payee.clone(), shelf)).or_default().insert(entry);
        }
        for account in &bill.accounts {
            showing.entry(indexable(&account.key())).or_default().insert(place);
        }
        places.insert(case_id.clone(), place);
        bills.insert(place, bill.clone());
        place
    }

    pub fn history(&self, asked: &ReadHistory, horizon: Horizon) -> Vec<PastInvoice> {
        let (noted, most) = (self.noted(), ReadHistory::PER_QUESTION);
        let named = asked.named.iter().take(ReadHistory::MOST_NAMED);
        let named = BTreeSet::from_iter(named.map(|number| number_column(number)));
        let mut found = BTreeSet::new();
        for payee in payees_asked(asked) {
            let on = |shelf| {
                let entries = noted.shelves.get(&(payee.clone(), shelf)).into_iter().flatten();
                entries.map(|LatestFirst(.., place)| *place).filter(|it| *it < horizon.arrival)
            };
            let numbered = asked.number.iter().flat_map(|it| on(Shelf::Number(number_column(it))));
            let alike = asked.total.iter().flat_map(|it| on(Shelf::Total(total_column(*it))));
            let named = named.iter().flat_map(|number| on(Shelf::Number(number.clone())));
            found.extend(on(Shelf::All).take(most).chain(alike.take(most)));
            found.extend(numbered.take(most * NUMBERS_PER_INDEX));
            found.extend(named.take(ReadHistory::MOST_NAMED * NUMBERS_PER_INDEX));
        }
        let accounts = asked.accounts.iter().take(MOST_ACCOUNTS);
        for places in accounts.filter_map(|account| noted.showing.get(&account.key())) {
            found.extend(places.range(..horizon.arrival).rev().take(most));
        }
        let mut past = Vec::from_iter(found.iter().rev().map(|place| noted.bills[place].clone()));
        past.sort_by_key(|bill| Reverse(bill.issue_date));
        past
    }

    fn noted(&self) -> MutexGuard<'_, Noted> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use countersign_domain::account::Account;
    use fastrand::Rng;

    use super::*;
    use crate::Store;

    /// From so few values that every limit is reached.
    fn any_bill(random: &mut Rng) -> PastInvoice {
        let name = ["Brindle Ltd", "Brindle Ltd", "BRINDLE", "Oakes GmbH"][random.usize(..4)];
        let account = Account::PayPal(format!("{}@pay.example", random.u8(..4)));
        PastInvoice {
            supplier_name: (random.u8(..20) > 0).then(|| name.into()),
            number: (random.u8(..10) > 0).then(|| format!("A-0{}", random.u8(..3))),
            issue_date: Date::new(2026, 3, random.i8(0..9)).ok(),
            total: ["10", "10.00", "7.5", "none"][random.usize(..4)].parse().ok(),
            accounts: vec![account; random.usize(..3)],
            ..PastInvoice::default()
        }
    }

    #[tokio::test]
    async fn it_answers_as_the_database_does() {
        let (store, in_memory) = (Store::throwaway().await.unwrap().0, BatchHistory::default());
        let (mut writer, mut random) = (store.write().await.unwrap(), Rng::with_seed(7));
        let (mut places, mut longest) = (Vec::new(), 0);
        for _ in 0..100 {
            let invoices = [(); 4].map(|()| {
                let case_id = CaseId::from(format!("{:x}-1", random.u16(..1000)));
                (case_id.clone(), PastInvoice { case: Some(case_id), ..any_bill(&mut random) })
            });
            let stored = writer.note_arrivals(&invoices.each_ref()).await.unwrap();
            let noted = invoices.iter().map(|(id, bill)| in_memory.note_arrival(id, bill));
            places.extend(stored.into_iter().zip(noted));
        }
        for (stored, noted) in places {
            let PastInvoice { supplier_name, number, total, accounts, .. } = any_bill(&mut random);
            let named = Vec::from_iter(any_bill(&mut random).number.filter(|_| random.bool()));
            let asked =
                ReadHistory { supplier_id: None, supplier_name, number, total, accounts, named };
            let before = |arrival| Horizon { arrival, paid_before: None };
            let expected = writer.history(&asked, before(stored)).await.unwrap();
            assert_eq!(in_memory.history(&asked, before(noted)), expected, "{asked:?}");
            longest = longest.max(expected.len());
        }
        assert!(longest > ReadHistory::PER_QUESTION * NUMBERS_PER_INDEX);
    }
}
